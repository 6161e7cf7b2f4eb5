//! An upgrade route, as numbered steps or as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::plan::itinerary::RouteStep;
use crate::rules::version::Version;
use crate::text::{count, one_line};

pub struct Route<'a> {
    pub from: &'a Version,
    pub to: &'a Version,
    pub component: &'static str,
    /// Or why there is no route.
    pub stops: Result<Vec<RouteStep>, String>,
}

pub fn write_json(route: &Route<'_>, out: &mut dyn Write) -> io::Result<()> {
    let step = |RouteStep { component, to, reason, places, caveats }: &RouteStep| match reason {
        Some(reason) => {
            json!({"component": component, "to": to, "reason": reason, "files": places, "warnings": caveats})
        }
        None => json!({"component": component, "to": to}),
    };
    let mut document =
        serde_json::Map::from_iter([("steps".to_owned(), route.stops.iter().flatten().map(step).collect())]);
    document.extend(route.stops.as_ref().err().map(|reason| ("reason".to_owned(), reason.as_str().into())));
    writeln!(out, "{:#}", Value::from(document))
}

pub fn write_text(route: &Route<'_>, out: &mut dyn Write) -> io::Result<()> {
    let Route { from, to, .. } = route;
    let steps = match &route.stops {
        Ok(steps) => steps,
        Err(reason) => return writeln!(out, "{from} -> {to}: no route: {reason}"),
    };
    writeln!(out, "{from} -> {to}: {}", count(steps.len() as u64, "step"))?;
    for (number, RouteStep { component, to, reason, places, caveats }) in (1..).zip(steps) {
        let reason = reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        writeln!(out, "{number:>3}. {component} to {to}{reason}")?;
        places.iter().try_for_each(|place| writeln!(out, "     edit {}", one_line(place)))?;
        caveats.iter().try_for_each(|caveat| writeln!(out, "     warning: {caveat}"))?;
    }
    if to.series < from.series {
        writeln!(out, "\nThis is a rollback. Make sure that the cluster can still go back.")?;
    } else if route.component == "control-plane" && !steps.is_empty() {
        writeln!(out, "\nLet each step roll out before the next. The order within an upgrade is:")?;
        writeln!(out, "control plane, kube-proxy, CoreDNS, etcd, workers.")?;
    }
    Ok(())
}
