//! Errors that a policy lets through for a time.

use k8s_openapi::jiff::Timestamp;

use crate::finding::{Finding, Waiver};
use crate::object::Object;
use crate::policy::format::{Exception, Parsed};
use crate::text::{brief, quoted};

pub fn apply(findings: &mut [Finding], exceptions: &[(String, Exception)], object: Option<&Object>) {
    let fits = |wanted: &Option<String>, actual: Option<&str>| wanted.is_none() || wanted.as_deref() == actual;
    let in_namespace =
        Vec::from_iter(exceptions.iter().filter(|(_, it)| fits(&it.namespace, object.and_then(Object::namespace))));

    for finding in findings.iter_mut().filter(|finding| finding.is_error()) {
        let names_object =
            |it: &Exception| fits(&it.kind, object.map(Object::kind)) && fits(&it.name, object.and_then(Object::name));
        let names_culprit = |it: &Exception| {
            finding
                .culprit
                .as_deref()
                .is_some_and(|(kind, name)| fits(&it.kind, Some(kind)) && it.name.as_ref() == Some(name))
        };
        let for_code = in_namespace
            .iter()
            .filter(|(_, it)| it.codes.contains(&Parsed(finding.code)) && (names_object(it) || names_culprit(it)));
        let now = Timestamp::now();
        match for_code.min_by_key(|(_, exception)| exception.expires.has_passed(now)) {
            Some((policy, Exception { expires, .. })) if expires.has_passed(now) => {
                finding.asides.push(format!("the exception in policy {} expired on {}", quoted(policy), expires.0));
            }
            Some((policy, Exception { expires, reason, .. })) => {
                finding.waive(
                    Waiver::Exception,
                    &format!("policy {} excepts it until {}: {}", quoted(policy), expires.0, brief(reason)),
                );
            }
            None => {}
        }
    }
}
