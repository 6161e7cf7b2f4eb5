//! The numbers that a chart has had.

use std::sync::Arc;

use super::Known;
use crate::catalog::{Scale, System};
use crate::policy::format::ChartSpec;
use crate::rules::{Series, Version};

impl Known<'_> {
    /// The newest of each of the chart's minors, oldest first.
    pub(super) fn chart_versions(self, spec: &ChartSpec) -> Vec<Version> {
        let is_it = |name: &String, repository: &str| {
            let charts = self.system.iter().flat_map(|system| &system.spec.charts);
            let first = charts.into_iter().find(|it| it.names.contains(name) && it.is_from(repository));
            first.is_some_and(|it| (&it.names, &it.repositories) == (&spec.names, &spec.repositories))
        };
        let chart = self.releases.iter().flat_map(|it| &it.charts).find(|it| is_it(&it.name, &it.repository));
        chart.into_iter().flat_map(|it| it.versions.split(' ')).filter_map(Version::parse).collect()
    }

    /// The newest one that holds a series of the system.
    pub(super) fn chart_for(self, spec: &Arc<ChartSpec>, series: Series) -> Option<Version> {
        let (system, scale) = (self.system?, Scale::Chart(spec.clone()));
        let holds_it =
            |chart: &Version| system.read(&chart.to_string(), &scale).is_ok_and(|it| it.version.series == series);
        self.chart_versions(spec).into_iter().rfind(holds_it)
    }
}

/// What to say of a number that lies among those of a chart, but in a minor that it never had.
pub fn never_released(system: &System, spec: &Arc<ChartSpec>, text: &str) -> Option<String> {
    let (known, written) = (Known::of(system), Version::parse(text).filter(|it| it.suffix().is_empty())?);
    let versions = known.chart_versions(spec);
    let (first, last) = (versions.first()?.series, versions.last()?.series);
    if written.series >= last || versions.iter().any(|it| it.series == written.series) {
        return None;
    }
    // The commonest slip is to write the system's own version.
    let meant = known.chart_for(spec, written.series).filter(|_| spec.is_mapped());
    let is_within = first < written.series || (meant.is_some() && first.major <= 1);
    if !is_within {
        return None;
    }
    let advice = meant.map_or("check the number".to_owned(), |chart| format!("for {}, write {chart}", written.series));
    Some(format!("its chart has never had a version {}.x; {advice}", written.series))
}
