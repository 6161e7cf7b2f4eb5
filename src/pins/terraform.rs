//! The versions in Terraform's resources, and what the code or a plan says about applying them.

use std::sync::Arc;

use super::exemptions::are_met;
use super::{Basis, Pin};
use crate::build::{RELEASE, TERRAFORM, UNKNOWN};
use crate::carriers::{Field, Form};
use crate::catalog::{Catalog, Scale, System, Unread};
use crate::finding::{Finding, Severity};
use crate::object::{Node, Object, Segment};
use crate::policy::format::{Moves, TerraformSpec};
use crate::source::fingerprint;

/// What is known of a pin in Terraform.
#[derive(Clone, Default)]
pub struct Managed {
    pub address: String,
    /// `None` in the code.
    pub planned: Option<Planned>,
    /// `ignore_changes` keeps an edit from being applied.
    pub is_ignored: bool,
    /// `prevent_destroy` is set.
    pub is_protected: bool,
    /// `None` for what a `helm_release` installs.
    pub resource: Option<Provided>,
}

/// What a plan does with a resource.
#[derive(Clone, Copy, PartialEq)]
pub enum Planned {
    InPlace,
    ReplacedForVersion,
    ReplacedForOther,
}

/// What the catalogue says of a provider's resource.
#[derive(Clone)]
pub struct Provided {
    pub replaces: Option<Moves>,
    pub is_carried_out: bool,
    /// For a control plane, what a pool may call it. For a pool, what it calls its control plane.
    pub cluster_names: Vec<String>,
    /// What would have to be true for a move to a later series.
    pub missing_switch: Option<String>,
}

/// Those that the catalogue names in a resource. Of several places for one version, the first that is set counts.
pub fn find(catalog: &Catalog, object: &Object) -> Vec<Pin> {
    let mut pins: Vec<Pin> = Vec::new();
    let places = catalog.terraform(&object.at(TERRAFORM).get("type").string());
    for (system, spec) in places.filter(|(_, it)| are_met(&it.when, &it.unless, |path| object.follow(path))) {
        let own = in_place(system, spec, object);
        let is_set = |pin: &Pin| pin.written.form != Form::Absent;
        let is_same = |a: &Pin, b: &Pin| a.system.id == b.system.id && a.slot == b.slot;
        if spec.is_pool {
            pins.extend(own.into_iter().filter(is_set));
        } else if own.first().is_some_and(|first| !pins.iter().any(|it| is_same(it, first) && is_set(it))) {
            pins.retain(|it| own.first().is_none_or(|first| !is_same(it, first)));
            pins.extend(own);
        }
    }
    pins
}

fn in_place(system: &Arc<System>, spec: &TerraformSpec, object: &Object) -> Vec<Pin> {
    let (root, Some((path, is_image))) = (Field::root(object), spec.version_path()) else { return Vec::new() };
    let text = |name: &Option<String>| object.at(name.as_ref()?).text().map(String::from);
    let id = object.at(TERRAFORM).get("id").text().map(String::from);
    let may_be_on = |switch: &[Segment]| {
        let node = object.follow(switch);
        node.is_true() || node.is("true") || object.follow(switch.get(..1).unwrap_or_default()).json().contains(UNKNOWN)
    };
    let provided = Provided {
        replaces: spec.replaces,
        is_carried_out: spec.is_carried_out,
        cluster_names: if spec.is_pool {
            Vec::from_iter(text(&spec.cluster))
        } else {
            text(&spec.name).into_iter().chain(id).collect()
        },
        missing_switch: spec
            .upgrade_switches
            .first()
            .filter(|_| !spec.upgrade_switches.iter().any(|it| may_be_on(it)))
            .map(|it| it.0.0.to_string()),
    };

    let scale = Scale::Own(spec.pattern.as_deref().cloned());
    let running = text(&spec.running).and_then(|text| system.read(&text, &scale).ok()).map(|reading| reading.version);
    let name = text(&spec.name).filter(|name| !name.contains(UNKNOWN));
    let pin = |(slot, field): (String, Field<'_>)| {
        let is_image = is_image && !field.node.string().rsplit('/').next().is_some_and(|last| last.contains(UNKNOWN));
        let basis = if spec.is_minimum { Basis::Minimum } else { Basis::Field };
        let mut pin = Pin::new(system, field.version_or_tag(is_image), scale.clone(), basis);
        pin.is_pool = spec.is_pool;
        pin.slot = if spec.is_pool { format!("pool {slot}") } else { slot };
        pin.release = Some(format!("{} {}", object.name().unwrap_or_default(), pin.slot));
        pin.places.extend(name.clone().map(|name| ("name in Terraform", name)));
        pin.status.running.clone_from(&running);
        Pin { terraform: Some(Arc::new(Managed { resource: Some(provided.clone()), ..Managed::default() })), ..pin }
    };
    root.each_at(path).into_iter().map(pin).collect()
}

/// Adds what holds for every pin of a resource, whoever has found it.
pub fn complete(pin: &mut Pin, object: &Object) {
    let about = object.at(TERRAFORM);
    let field = &pin.written.at.field;
    // In a release, a tag may have come from any of the arguments that set values.
    let argument = match (object.at(RELEASE).exists(), pin.basis) {
        (true, Basis::Tag) => "values".to_owned(),
        (true, _) => "version".to_owned(),
        (false, _) => field.to_string(),
    };
    let covers = |entry: Node<'_>| {
        let rest = entry.text().and_then(|entry| argument.strip_prefix(&*entry));
        entry.is("all") || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let planned = about.get("isPlanned").is_true().then(|| match about.get("replacedFor") {
        causes if !causes.exists() => Planned::InPlace,
        causes if causes.items().any(covers) => Planned::ReplacedForVersion,
        _ => Planned::ReplacedForOther,
    });
    pin.terraform = Some(Arc::new(Managed {
        address: object.name().unwrap_or_default().to_owned(),
        planned,
        is_ignored: about.get("ignored").items().any(covers),
        is_protected: about.get("isProtected").is_true(),
        resource: pin.provided().cloned(),
    }));
    // Whatever a plan has in the place of a version may be a secret.
    let may_be_secret =
        planned.is_some() && pin.written.form != Form::Absent && pin.read().err() == Some(Unread::NoVersion);
    if may_be_secret || pin.written.text.contains(UNKNOWN) {
        (pin.written.form, pin.written.text) = (Form::Hidden, format!("unknown-{:x}", fingerprint(&pin.written.text)));
    }
}

impl Pin {
    pub fn provided(&self) -> Option<&Provided> {
        self.terraform.as_ref()?.resource.as_ref()
    }

    pub fn planned(&self) -> Option<Planned> {
        self.terraform.as_ref()?.planned
    }

    pub fn is_ignored(&self) -> bool {
        self.terraform.as_ref().is_some_and(|it| it.is_ignored)
    }

    /// Whether git may not show where it stands, and a bad step would fail at apply and do no harm.
    pub fn is_left_to_the_cloud(&self) -> bool {
        self.planned().is_none() && self.provided().is_some_and(|it| !it.is_carried_out)
    }

    /// Turns an error into a warning, if so.
    pub fn leave_to_the_cloud(&self, finding: &mut Finding) {
        if finding.is_error() && self.is_left_to_the_cloud() {
            let aside = "apply would fail, unless steps were made that git does not show; --tf-plan can tell";
            finding.severity = Severity::Warning;
            finding.asides.push(aside.into());
        }
    }
}
