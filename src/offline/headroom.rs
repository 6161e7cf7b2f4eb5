//! How far a cluster or a database can go, by the guard that watches it.

use std::sync::Arc;

use super::stock::outlook::{Hold, UpgradeStatus};
use crate::facts::{Answer, Facts, Query, Stop};
use crate::guards::Position;
use crate::guards::version_change::{tag_of, version_in};
use crate::judge::{Binding, Engine};
use crate::object::{Change, FieldPath, NODE, Object, Origin};
use crate::rules::version::{Series, Version};
use crate::source::{Document, Locator};

pub struct Headroom {
    pub object: Arc<Object>,
    pub guard: String,
    pub version: Version,
    /// The oldest workers.
    pub workers: Option<Series>,
    /// How many minors the control plane may gain before they have to move. Below 0, it is too late.
    pub margin: Option<i64>,
    /// The furthest series that one upgrade reaches now.
    pub next: Option<Series>,
    /// Why the upgrade that its own rule allows would be denied.
    pub held_by: Option<String>,
    /// Where its version is written.
    field: Option<FieldPath>,
}

pub fn of(engine: &Engine, object: &Arc<Object>, answer: &dyn Fn(&Query) -> Answer) -> Vec<Headroom> {
    let mut bindings: Vec<_> = engine.bindings_for(object).collect();
    bindings.dedup_by_key(|binding| binding.guard.name().to_owned());
    let headroom = |binding: &Binding| {
        let position = |facts: &Facts| match binding.guard.position(object, facts) {
            Err(Stop::Needs(query)) => Err(query),
            // The verdict has said why.
            other => Ok(other.ok().flatten()),
        };
        let (Position { version, workers }, upgrades) =
            Facts::gather(position, answer).zip(binding.guard.upgrades())?;
        let limit = workers.zip(upgrades.skew).map(|(workers, skew)| skew.newest_server(workers));
        let next = upgrades.ladder.furthest(version.series).map(|next| limit.map_or(next, |limit| next.min(limit)));
        let next = next.filter(|next| *next > version.series);
        let field = binding.watch.version_fields.iter().find(|path| object.follow(path).exists());
        let field = field.filter(|_| !object.is_a(&NODE.kind)).map(|path| object.locate(path));
        let held_by = next.zip(field.as_ref()).and_then(|(next, field)| denial(engine, object, field, next, answer));
        Some(Headroom {
            object: object.clone(),
            guard: binding.guard.name().to_owned(),
            workers,
            margin: limit.map(|limit| i64::from(limit.minor) - i64::from(version.series.minor)),
            next: next.filter(|_| held_by.is_none()),
            version,
            held_by,
            field,
        })
    };
    bindings.into_iter().filter_map(headroom).collect()
}

/// Tries the upgrade out.
fn denial(
    engine: &Engine,
    object: &Object,
    field: &FieldPath,
    next: Series,
    answer: &dyn Fn(&Query) -> Answer,
) -> Option<String> {
    let node = object.follow(field);
    let (text, written) = (node.str()?, version_in(node).or_else(|| tag_of(&node.str()?))?);
    if written.series == next {
        return Some(format!("the upgrade to {written} has not rolled out"));
    }
    let (head, tail) = text.rsplit_once(written.to_string().trim_start_matches('v'))?;
    let mut json = object.node().json().to_owned();
    json.replace_range(
        node.place_in(object.node().json()),
        &serde_json::to_string(&format!("{head}{next}.0{tail}")).ok()?,
    );
    let upgraded = Object::of(&serde_json::from_str::<serde_json::Value>(&json).ok()?)?;
    let change = Change::new(&upgraded, Some(object), Origin::File);
    let findings = Facts::gather(|facts| engine.validate(&change, facts), answer).findings;
    findings.iter().find(|it| it.would_deny()).map(|it| it.cause())
}

impl Headroom {
    /// What the catalogue knows to stand in its way. A Node stands for the API server.
    pub fn heed(&mut self, outlooks: &[UpgradeStatus]) {
        let is_own = |it: &&UpgradeStatus| {
            it.system == self.guard && (self.object.is_a(&NODE.kind) || Arc::ptr_eq(&it.manifest.object, &self.object))
        };
        if let Some(hold) = outlooks.iter().filter(is_own).flat_map(|it| &it.holds).find(|hold| hold.denies) {
            (self.next, self.held_by) = (None, Some(hold.message.clone()));
        }
    }

    /// As a row among the pins. `None` for a system of the catalogue, which has one already.
    pub fn into_outlook<'a>(self, manifest: &'a Document, locator: &mut Locator<'a>) -> Option<UpgradeStatus> {
        let hold = |message| Hold { by: self.guard.clone(), denies: true, message };
        let lagging = self.margin.filter(|margin| *margin <= 0).map(|_| "upgrade the workers first".to_owned());
        Some(UpgradeStatus {
            place: locator.locate(manifest, Some(self.field.as_ref()?)),
            manifest: manifest.clone(),
            version: self.version.to_string(),
            next: self.next.map(|next| next.to_string()),
            holds: Vec::from_iter(self.held_by.or(lagging).map(hold)),
            system: self.guard.clone(),
        })
    }
}
