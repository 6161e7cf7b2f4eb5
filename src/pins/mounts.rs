//! Whether a container has a mount with which some versions of its image do not start.

use std::path::Path;

use super::storage;
use super::storage::Mount;
use crate::carriers::Setting;
use crate::finding::Doubt;
use crate::policy::format::{Data, RefusedMount};
use crate::rules::is_repository;

#[derive(Clone)]
pub struct BadMount {
    pub rule: RefusedMount,
    /// Why it may start all the same.
    pub doubt: Option<Doubt>,
}

/// `is_whole` is false for a patch, which shows only a part of the container.
pub fn find(
    data: &Data,
    repository: &str,
    setting: Setting<'_>,
    mounts: &[Mount<'_>],
    is_whole: bool,
) -> Option<BadMount> {
    let is_listed = |rule: &&RefusedMount| rule.images.iter().any(|known| is_repository(repository, known.as_str()));
    let mut rules = data.refused_mounts.iter().filter(is_listed);
    let mut points = mounts.iter().map(|mount| Path::new(&*mount.point));
    let rule = rules.find(|rule| points.clone().any(|point| point == Path::new(&rule.path)))?;
    if data.variables.iter().any(|name| storage::variable(setting, name).exists()) {
        return None;
    }
    let may_hide_variables =
        setting.values().is_some_and(|view| view.is_partial() || data.variables.iter().any(|name| view.is_among(name)));
    let (refused, above) = (Path::new(&rule.path), Path::new(&rule.path).parent()?);
    let doubts = [
        (!is_whole || may_hide_variables || setting.get("envFrom").exists(), Doubt::HiddenVariable),
        (setting.get("command").exists(), Doubt::OwnCommand),
        (points.any(|point| point.starts_with(above) && !point.starts_with(refused)), Doubt::SecondVolume),
    ];
    Some(BadMount { rule: rule.clone(), doubt: Doubt::first_of(doubts) })
}
