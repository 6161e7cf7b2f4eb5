//! What an audit of the cluster has found, sorted into the reports.

use std::collections::BTreeMap;

use k8s_openapi::jiff::Timestamp;

use super::overrides::Override;
use super::report::Category::{AuditIncomplete, StandingException, StandingFault, StandingOverride};
use super::report::{ENTRY, Item, Room};
use super::{Notice, Subject};
use crate::facts::Failure;
use crate::finding::{Code, Finding};
use crate::object::{GroupKind, Object, Resource};
use crate::policy::Settings;
use crate::text::{brief, is_dns_name, quoted, some_of};

/// In all reports together. It bounds the memory of an audit, whatever the cluster holds.
const MAX_ITEMS: usize = 20_000;

#[derive(Default)]
pub struct Standing {
    /// By namespace.
    pub(super) items: BTreeMap<Option<String>, Room>,
    kept: usize,
    /// The kinds that could not be listed.
    pub(super) unread: Vec<GroupKind>,
}

impl Standing {
    /// Gives the notice that tells of them.
    pub fn add_faults(&mut self, object: &Object, faults: &[Finding]) -> Notice {
        let notice = |note| Notice::warning(Subject::of(object), "Audit", <&str>::from(StandingFault), note);
        for fault in faults {
            let Notice { subject, note, .. } = notice(fault.to_string());
            self.add_about(subject, Item::standing(StandingFault, fault.guard.as_deref(), fault.code.as_str(), note));
        }
        notice(some_of(faults, "; "))
    }

    pub fn add_overrides(&mut self, object: &Object) {
        for Override { entry, manager, .. } in Override::all_on(object) {
            let code = entry.split('=').next().unwrap_or_default();
            let item = Item::standing(StandingOverride, None, code, format!("The override {entry} stands."));
            self.add_about(Subject::of(object), item.with(ENTRY, Some(&entry)).with("manager", manager));
        }
    }

    /// Those that are in force. One for every namespace goes into the cluster's report.
    pub fn add_exceptions(&mut self, settings: &Settings) {
        for (policy, it) in settings.exceptions.iter().filter(|(_, it)| !it.expires.has_passed(Timestamp::now())) {
            let objects = match (&it.kind, &it.name) {
                (kind, Some(name)) => format!("{} {}", brief(kind.as_deref().unwrap_or("anything named")), brief(name)),
                (kind, None) => format!("every {}", brief(kind.as_deref().unwrap_or("object"))),
            };
            let (name, expires) = (quoted(policy), it.expires.to_string());
            let message = format!("Policy {name} excepts {objects} until {expires}: {}", brief(&it.reason));
            for code in it.codes.iter().filter(|_| it.namespace.as_deref().is_none_or(is_dns_name)) {
                let item = Item::standing(StandingException, Some(policy), code.as_str(), message.clone());
                self.add(it.namespace.clone(), item.with("expires", Some(&expires)));
            }
        }
    }

    pub fn add_unread(&mut self, resource: &Resource, failure: &Failure) {
        self.unread.push(resource.kind.clone());
        let item = Item::standing(AuditIncomplete, None, Code::LookupFailed.as_str(), failure.to_string());
        self.add(None, item);
    }

    fn add_about(&mut self, subject: Subject, item: Item) {
        self.add(subject.namespace.clone(), item.about(subject));
    }

    fn add(&mut self, namespace: Option<String>, item: Item) {
        let room = self.items.entry(namespace).or_default();
        if self.kept < MAX_ITEMS {
            self.kept += usize::from(room.add(item));
        } else {
            room.left_out += 1;
        }
    }
}
