//! Whether a version is that of a server with data. Where that is unclear, it is doubted and never dropped.

use super::command::Role;
use super::storage::{Evidence, Mount, Storage};
use super::{command, storage};
use crate::build::HAS_NO_CLAIM;
use crate::carriers::{Hint, Setting, Sighting, Subject};
use crate::catalog::System;
use crate::finding::Doubt;
use crate::object::Segment;

pub struct Usage {
    /// `None` for a system whose rule is not about files.
    pub storage: Option<Storage>,
    /// Why it may be no server, or have no data.
    pub doubt: Option<Doubt>,
}

/// `None` for what surely is no server.
pub fn of(system: &System, sighting: &Sighting<'_>, mounts: Option<&[Mount<'_>]>) -> Option<Usage> {
    let role = command::role(system, sighting.setting);
    if role == Role::Client {
        return None;
    }
    let data = system.spec.data.as_ref();
    let storage =
        data.map(|data| storage::of(data, sighting.setting, mounts, is_in_any_chart(sighting, &data.cache_in)));
    let evidence = if let Some(Storage::Volume { evidence, .. }) = storage { evidence } else { Evidence::Unsaid };
    let is_image = matches!(sighting.subject, Subject::Image(..));
    let is_in_others_values = is_image && sighting.setting.values().is_some_and(|view| !view.path.is_empty());
    let doubt = match (sighting.hint, role, evidence) {
        (Hint::Helper, ..) if evidence != Evidence::Own && !is_under_own_name(system, sighting) => return None,
        (_, Role::Script { calls_client: true }, _) => Some(Doubt::ClientCommand),
        (Hint::Helper | Hint::LikelyHelper, ..) => Some(Doubt::HelperKey),
        (Hint::MayBeHelper, _, evidence) if evidence != Evidence::Own => Some(Doubt::HelperKey),
        (_, Role::Script { .. }, Evidence::Elsewhere) | (.., Evidence::Slight) => Some(Doubt::VolumeElsewhere),
        (.., Evidence::Anonymous) => Some(Doubt::AnonymousVolume),
        (.., Evidence::Unsaid) if data.is_some() && is_in_chart_without_claim(sighting) => Some(Doubt::NoClaim),
        (.., Evidence::Unsaid) if is_in_others_values && data.is_some_and(|it| it.is_often_cache) => Some(Doubt::Cache),
        _ => None,
    };
    if matches!(storage, Some(Storage::Ephemeral)) && data.is_some_and(|it| it.may_be_external) {
        return Some(Usage { storage: Some(Storage::Unknown), doubt: doubt.or(Some(Doubt::ExternalData)) });
    }
    Some(Usage { storage, doubt })
}

/// As in `jobs.postgresql` or `jobs.db`, which may be the database of the jobs.
fn is_under_own_name(system: &System, sighting: &Sighting<'_>) -> bool {
    let Setting::Values(view) = sighting.setting else { return false };
    let mut names = system.words().chain(["db", "database"]);
    view.path.last().and_then(Segment::as_key).is_some_and(|key| names.any(|name| name == key))
}

/// The nearest chart around the image decides.
fn is_in_chart_without_claim(sighting: &Sighting<'_>) -> bool {
    let Setting::Values(view) = sighting.setting else { return false };
    let mut marks = (0..=view.path.len()).rev().filter_map(|depth| view.ancestor(depth).get(HAS_NO_CLAIM).read());
    view.is_among(HAS_NO_CLAIM) && marks.next() == Some(true)
}

/// A subchart's values stand under its name.
fn is_in_any_chart(sighting: &Sighting<'_>, charts: &[String]) -> bool {
    let Setting::Values(view) = sighting.setting else { return false };
    let around = sighting.release.filter(|_| !matches!(sighting.subject, Subject::Chart(..)));
    let mut names = view.path.iter().filter_map(Segment::as_key).chain(around.map(|it| it.split_chart().1));
    names.any(|name| charts.iter().any(|chart| chart == name))
}
