//! The images in Helm values, in the shapes that charts give them.

use super::values::MAX_DEPTH;
use super::{Hint, OnSighting, Setting, Sighting, Subject, View, Written};
use crate::object::{Segment, Type};
use crate::rules::Image;

const TAG_KEYS: [&str; 3] = ["tag", "imageTag", "version"];
const JOB_WORDS: [&str; 6] = ["job", "jobs", "cronjob", "cronjobs", "hook", "hooks"];
const PRELUDE_WORDS: [&str; 2] = ["init", "wait"];
const BACKUP_WORDS: [&str; 4] = ["backup", "backups", "dump", "restore"];
const TOOL_WORDS: [&str; 8] = ["test", "tests", "migration", "migrations", "agent", "cli", "client", "toolbox"];

impl View<'_> {
    /// The images in all of the values. `slot` names them.
    pub fn read_images(&self, slot: &str, see: OnSighting<'_>) {
        self.listed().read_below(slot, Hint::Server, see);
        for (text, at) in self.unread_layers() {
            see(Sighting::unread(text, at.clone()));
        }
    }

    /// An image that is given by its repository alone.
    fn untagged(&self) -> Option<(Option<String>, Written)> {
        let name = if self.node().kind() == Type::Mapping { self.follow(&["repository".into()]) } else { self.clone() };
        let repository = name.node().str().filter(|text| text.contains('/') && !text.contains([':', '@']))?;
        Some((Some(repository.to_string()), Written::tag_of(Image::split(&repository), name.reference())))
    }

    fn read_below(&self, slot: &str, hint: Hint, see: OnSighting<'_>) {
        if self.is_switched_off() {
            return;
        }
        let kind = self.get("type").string();
        let hint = if JOB_WORDS.iter().any(|word| kind.eq_ignore_ascii_case(word)) { Hint::RunsOnce } else { hint };
        for (key, child) in self.children_where(|key, value| names_image(key) || value.json().contains("mage")) {
            let (slot, is_image) = ([slot, "/", &key].concat(), names_image(&key));
            let hint = hint.max(hint_of(&key));
            // Some charts take their init containers as a template in a string.
            let is_template = hint == Hint::RunsOnce && !is_image && child.node().kind() == Type::String;
            if child.path.len() > MAX_DEPTH || self.is_out_of_budget() || is_template {
                see(Sighting { hint, ..Sighting::unread(child.node().json(), child.reference()) });
                continue;
            }
            let holder = if child.node().kind() == Type::Mapping { &child } else { self };
            let is_whole = child.node().str().is_some_and(|text| text.contains([':', '@']));
            let whole = || child.parent()?.tag(std::slice::from_ref(child.path.last()?));
            let in_parts = || TAG_KEYS.into_iter().find_map(|key| holder.tag(&[key.into()]));
            let tagged = is_image.then(|| if is_whole { whole() } else { in_parts() }).flatten();
            if tagged.is_none() && (!is_image || child.mentions("mage")) {
                child.listed().read_below(&slot, hint, see);
            }
            let Some((repository, written)) = tagged.or_else(|| is_image.then(|| child.untagged()).flatten()) else {
                continue;
            };
            let subject = match (&repository, self.path.last().and_then(Segment::as_key)) {
                (Some(repository), _) => Subject::Image(repository),
                (None, Some(name)) => Subject::Subchart(name),
                (None, None) => continue,
            };
            let setting = Setting::Values(child.parent().unwrap_or(self));
            see(Sighting { setting, hint, ..Sighting::new(subject, written, &slot) });
        }
    }
}

fn names_image(key: &str) -> bool {
    let ending = |length| key.get(key.len().saturating_sub(length)..).unwrap_or_default();
    ["image", "imagename"].iter().any(|word| ending(word.len()).eq_ignore_ascii_case(word))
}

/// By the words of a key such as `extraInitContainers` or `init-db`.
fn hint_of(key: &str) -> Hint {
    let mut spaced = String::with_capacity(2 * key.len());
    for c in key.chars() {
        spaced.extend((c.is_uppercase() || !c.is_alphanumeric()).then_some(' '));
        spaced.extend(c.is_alphanumeric().then_some(c.to_ascii_lowercase()));
    }
    let words = Vec::from_iter(spaced.split_whitespace());
    let has_any = |list: &[&str]| words.iter().any(|word| list.contains(word));
    match words.as_slice() {
        [.., "init", "container" | "containers"] => Hint::RunsOnce,
        [first, ..] if PRELUDE_WORDS.contains(first) => Hint::Helper,
        [.., last] if JOB_WORDS.contains(last) || *last == "toolbox" => Hint::Helper,
        _ if has_any(&BACKUP_WORDS) => Hint::LikelyHelper,
        _ if !has_any(&TOOL_WORDS) && !has_any(&JOB_WORDS) && !has_any(&PRELUDE_WORDS) => Hint::Server,
        // The volume beside a `clientImage` is that of the `image` beside it.
        _ if names_image(key) => Hint::LikelyHelper,
        _ => Hint::MayBeHelper,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_hints_at_what_runs_under_it() {
        for (hint, keys) in [
            (Hint::Server, "db webhookDb definitions image"),
            (Hint::MayBeHelper, "agentDb jobsDb test db-init"),
            (Hint::LikelyHelper, "backup pg_dump clientImage"),
            (Hint::Helper, "migrationJob toolbox cronJobs waitForDb init-db initImage"),
            (Hint::RunsOnce, "initContainers extraInitContainers init_container"),
        ] {
            for key in keys.split(' ') {
                assert_eq!(hint_of(key), hint, "{key}");
            }
        }
    }
}
