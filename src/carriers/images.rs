//! The images in Helm values, in the shapes that charts give them.

use super::values::MAX_DEPTH;
use super::{See, Setting, Sighting, Subject, View};
use crate::object::{FieldPath, Segment, Type};

const TAG_KEYS: [&str; 3] = ["tag", "imageTag", "version"];
/// What runs under a key with one of these words is no server.
const HELPER_WORDS: [&str; 20] = [
    "init",
    "job",
    "jobs",
    "cronjob",
    "cronjobs",
    "hook",
    "hooks",
    "test",
    "tests",
    "backup",
    "backups",
    "dump",
    "restore",
    "wait",
    "migration",
    "migrations",
    "agent",
    "cli",
    "client",
    "toolbox",
];

impl View<'_> {
    /// The images at any depth. `slot` names this place.
    pub fn read_images(&self, slot: &str, release: Option<&str>, see: See<'_>) {
        let is_job = self.mentions("type") && self.node_at("type").str().is_some_and(|kind| names_helper(&kind));
        if self.path.len() > MAX_DEPTH || is_job || self.is_switched_off() {
            return;
        }
        let children = self.children_where(|key, value| names_image(key) || value.json().contains("mage"));
        for (key, child) in children.into_iter().filter(|(key, _)| !names_helper(key)) {
            let (slot, is_image) = (format!("{slot}/{key}"), names_image(&key));
            let holder = if child.node().kind() == Type::Mapping { &child } else { self };
            let is_whole = child.node().str().is_some_and(|text| text.contains([':', '@']));
            let image = is_image.then(|| match is_whole {
                true => self.tag(child.path.last().map(std::slice::from_ref)?),
                false => TAG_KEYS.into_iter().find_map(|key| holder.tag(&FieldPath::from(key))),
            });
            let Some((repository, written)) = image.flatten() else {
                if child.mentions("mage") {
                    child.read_images(&slot, release, see);
                }
                continue;
            };
            let subject = match (&repository, self.path.last().and_then(Segment::as_key)) {
                (Some(repository), _) => Subject::Image { repository },
                (None, Some(name)) => Subject::Subchart { name },
                (None, None) => continue,
            };
            see(Sighting { release, setting: Setting::Values(self), ..Sighting::new(subject, written, &slot) });
        }
    }
}

fn names_image(key: &str) -> bool {
    let ends_in =
        |end: &str| key.get(key.len().saturating_sub(end.len())..).is_some_and(|own| own.eq_ignore_ascii_case(end));
    ends_in("image") || ends_in("imagename")
}

/// By the words of a key such as `extraInitContainers` or `init-db`.
fn names_helper(key: &str) -> bool {
    let mut spaced = String::new();
    for c in key.chars() {
        spaced.extend((c.is_uppercase() || !c.is_alphanumeric()).then_some(' '));
        spaced.extend(c.is_alphanumeric().then_some(c.to_ascii_lowercase()));
    }
    spaced.split(' ').any(|word| HELPER_WORDS.contains(&word))
}
