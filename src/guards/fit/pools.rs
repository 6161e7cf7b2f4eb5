//! Skew between a control plane and its pools of nodes, worded for whichever of them is being edited.

use super::FitSide;
use crate::finding::{Code, Doubt, Finding, Token};
use crate::guards::version_change::VersionChange;
use crate::pins::{Basis, Pin};
use crate::rules::{Servers, Skew, Version, Violation};
use crate::text::brief;

/// `other` is a pool of `own`, or its control plane.
pub fn judge(own: &FitSide, other: &FitSide) -> Option<Finding> {
    let (pin, other_pin) = (own.pin.as_deref()?, other.pin.as_deref()?);
    if pin.is_ignored() || other_pin.is_ignored() {
        return None;
    }
    let (pool, plane) = if pin.is_pool { (own, other) } else { (other, own) };
    let running = plane.pin.as_ref()?.status.running.as_ref();
    let is_minimum = plane.pin.as_ref()?.basis == Basis::Minimum;
    let servers = |written: &Version| {
        Servers::at(running.filter(|_| is_minimum).map_or(written.series, |it| it.series.max(written.series)))
    };
    let violation = Skew::Kubernetes.check(pool.version.series, servers(&plane.version)).err()?;
    let is_too_new = matches!(violation, Violation::TooNew { .. });

    let (change, name) = (VersionChange::to(pin.written.at.field.clone(), own.version.clone()), name_of(other_pin));
    let mut finding = match pin.is_pool {
        true => change.as_worker(Skew::Kubernetes, servers(&plane.version), &name)?,
        // A minimum may well be below what runs.
        false if is_minimum && is_too_new => return None,
        false => change.as_control_plane(Skew::Kubernetes, &pool.version, &name)?,
    };
    finding.title = pin.system.message_title();
    finding.token = Token::Step { old: own.text_before.clone(), new: pin.written.text.clone() };

    let size_of = |(pool, plane): (&Version, &Version)| {
        let old = Skew::Kubernetes.check(pool.series, servers(plane)).err()?;
        (matches!(old, Violation::TooNew { .. }) == is_too_new).then(|| old.size(pool.series))
    };
    if pool.before.as_ref().zip(plane.before.as_ref()).and_then(size_of) >= Some(finding.size) {
        finding.excuse("no worse than before");
    }
    let may_run_later = is_minimum && running.is_none() && finding.code == Code::WorkerTooNew;
    // Both describe the same cluster, wherever that is.
    let matters = |it: &Doubt| *it != Doubt::LaterMayRun && !(*it == Doubt::OtherCluster && pin.is_remote);
    let doubt = [own, other].iter().find_map(|side| side.doubt.filter(matters));
    finding.doubt(doubt.or(may_run_later.then_some(Doubt::LaterMayRun)));
    pin.leave_to_the_cloud(&mut finding);
    Some(finding)
}

/// Its address, and for a pool among several in one block, which one it is.
fn name_of(pin: &Pin) -> String {
    let field = &pin.written.at.field;
    let Some(address) = pin.terraform.as_ref().map(|it| brief(&it.address)) else { return brief(&field.to_string()) };
    if pin.is_pool && field.len() > 1 { format!("{} of {address}", brief(&field.to_string())) } else { address }
}
