//! An audit's part of `-o json`.

use serde_json::{Map, Value, json};

use super::names_of;
use crate::build::Environment;
use crate::plan::charts::OtherChart;
use crate::plan::status::{Hold, UpgradeStatus};
use crate::records::overrides::Override;
use crate::releases;
use crate::report::{Report, reference};

/// The members that an audit adds to the report.
pub fn members(report: &Report<'_>) -> Map<String, Value> {
    let upgrade = |status: &UpgradeStatus| {
        json!({
            "object": reference(status.object.as_deref()),
            "guard": status.system,
            "version": status.version,
            "workers": status.workers.map(|(series, _)| series.to_string()),
            "margin": status.workers.map(|(_, margin)| margin),
            "next": status.next.as_ref().filter(|_| status.denial().is_none()),
            "heldBy": status.denial(),
        })
    };
    let environment = |it: &&Environment| {
        let files = Value::from_iter(it.roots.iter().map(|(root, _)| root.file.shown.display().to_string()));
        Some(json!({"name": it.shown_name()?, "foundBy": names_of(it.found_by).0, "files": files}))
    };
    let mut members = Map::new();
    if report.is_of_cluster() {
        members.insert("upgrades".into(), report.upgrades().map(upgrade).collect());
    }
    members.insert("pins".into(), report.pins().map(pin).collect());
    let chart = |OtherChart { name, version, place }: &OtherChart| {
        let (file, line) = place.as_ref().map(|place| (place.file(), place.line)).unzip();
        json!({"chart": name, "version": version, "file": file, "line": line})
    };
    members.insert("chartsWithoutRule".into(), report.other_charts.iter().map(chart).collect());
    members.insert("overrides".into(), report.overrides.iter().map(standing_override).collect());
    members.insert("environments".into(), report.environments.iter().filter_map(environment).collect());
    let is_old = releases::caution(releases::today()).is_some();
    members.insert("releaseData".into(), json!({"date": releases::date(), "isOld": is_old}));
    members
}

fn standing_override(Override { entry, object, place, set_by, manager }: &Override) -> Value {
    let (file, line) = place.as_ref().map(|place| (place.file(), place.line)).unzip();
    let object = object.as_deref().map(|it| reference(Some(it)));
    json!({"override": entry, "object": object, "file": file, "line": line, "setBy": set_by, "manager": manager})
}

fn pin(status: &UpgradeStatus) -> Value {
    let hold = |Hold { by, denies, message }: &Hold| json!({"system": by, "denies": denies, "message": message});
    let (file, line) = status.place.as_ref().map(|place| (place.file(), place.line)).unzip();
    json!({
        "system": status.system,
        "version": status.version,
        "isPool": status.is_pool,
        "object": status.object.as_deref().filter(|it| it.name().is_some()).map(|it| reference(Some(it))),
        "file": file,
        "line": line,
        "environments": status.environments,
        "newest": status.newest,
        "newestPatch": status.newest_patch,
        "seriesBehind": status.series_behind,
        "endOfLife": status.support.ends.map(|day| day.to_string()),
        "isPastEndOfLife": status.support.has_ended,
        "endOfExtendedSupport": status.support.extended.map(|day| day.to_string()),
        "next": status.next,
        "write": status.write.as_ref().and_then(|it| it.as_ref().ok()),
        "heldBy": Value::from_iter(status.holds.iter().map(hold)),
    })
}
