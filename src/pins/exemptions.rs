//! Whether the files show what an exemption asks for.

use super::storage;
use crate::build::COMPOSE;
use crate::carriers::{Setting, View};
use crate::object::{Node, Object, Segment, Type};
use crate::policy::format::{Condition, Exemption};

pub fn are_met<'a>(when: &[Condition], unless: &[Condition], follow: impl Fn(&[Segment]) -> Node<'a>) -> bool {
    when.iter().all(|it| it.holds_in(&follow)) && !unless.iter().any(|it| it.holds_in(&follow))
}

/// All but its upgraders, which count only for some versions.
pub fn holds(exemption: &Exemption, object: &Object, setting: Setting<'_>) -> bool {
    let Exemption { mentions, when, sets, unless_sets, .. } = exemption;
    let values = setting.values();
    let is_mentioned = |word: &String| {
        let word = word.replace('"', "\\\"");
        let is_in_object = || ["spec", COMPOSE].iter().any(|key| object.at(key).json().contains(&word));
        values.map_or_else(is_in_object, |values| values.is_among(&word))
    };
    // An image stands deeper in the values than the switch that exempts it.
    let holds_around = |view: &View<'_>| {
        (0..=view.path.len()).any(|depth| are_met(when, &[], |path| view.ancestor(depth).node_under(path)))
    };
    (mentions.is_empty() || mentions.iter().any(is_mentioned))
        && (are_met(when, &[], |path| object.follow(path)) || values.is_some_and(holds_around))
        && (sets.is_empty() || sets_any(sets, object, setting))
        && !sets_any(unless_sets, object, setting)
}

fn sets_any(settings: &[String], object: &Object, setting: Setting<'_>) -> bool {
    let first_words = settings.iter().filter_map(|it| it.split_whitespace().next());
    let nodes = match setting {
        _ if settings.is_empty() => return false,
        Setting::Container { .. } => ["command", "args", "env"].map(|key| setting.get(key)).into(),
        Setting::Values(view) if !first_words.clone().any(|word| view.is_among(word)) => return false,
        Setting::Values(view) => {
            let release = view.ancestor(storage::release_depth(view));
            [release.whole()].into_iter().chain((release.path != view.path).then(|| view.whole())).collect()
        }
        Setting::Bare => vec![object.at("spec")],
    };
    let mut words = String::from(" ");
    add_words(nodes, &mut words);
    settings.iter().any(|setting| words.contains(&format!(" {setting} ")))
}

/// Spells `--save ''`, `save: ""`, a line of a configuration file and a `name` with its `value` alike.
fn add_words(nodes: Vec<Node<'_>>, words: &mut String) {
    // What has an image of its own is another container.
    let is_own = |part: &Node<'_>| !part.get("image").exists();
    for node in nodes {
        match node.kind() {
            Type::Mapping if node.get("name").exists() && node.get("value").exists() => {
                add_words(vec![node.get("name"), node.get("value")], words);
            }
            Type::Mapping => add_words(node.members().flat_map(<[_; 2]>::from).filter(is_own).collect(), words),
            Type::List => add_words(node.items().filter(is_own).collect(), words),
            _ => add_scalar(node, words),
        }
    }
}

fn add_scalar(node: Node<'_>, words: &mut String) {
    let text = node.str().unwrap_or(node.json().into());
    let text = if text.is_empty() && node.exists() { "''" } else { &text };
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let parts = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || c == '='));
    for part in parts.filter(|part| !part.is_empty()) {
        let word = part.trim_start_matches('-').trim_matches(['"', '\'']);
        words.extend([if word.is_empty() { "\"\"" } else { word }, " "]);
    }
}
