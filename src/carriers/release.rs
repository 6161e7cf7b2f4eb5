//! A chart with its values, whichever tool installs it.

use super::{ChartStatus, OnSighting, Setting, Sighting, Subject, View, Written};

pub struct Release<'a> {
    /// `None` where the document is the release.
    pub name: Option<&'a str>,
    /// The chart's name, which may follow its path or URL.
    pub chart: &'a str,
    pub repository: &'a str,
    pub version: Written,
    pub status: Option<&'a ChartStatus>,
}

impl Release<'_> {
    /// The chart alone.
    pub fn read_chart(self, values: &View<'_>, see: OnSighting<'_>) {
        let (path, name) = self.chart.rsplit_once('/').unwrap_or(("", self.chart));
        let subject = Subject::Chart { name, repository: &format!("{} {path}", self.repository) };
        see(Sighting {
            release: self.name,
            status: self.status,
            setting: Setting::Values(values),
            ..Sighting::new(subject, self.version, self.name.unwrap_or("chart"))
        });
    }

    /// The chart, and the images in its values.
    pub fn read(self, values: &View<'_>, see: OnSighting<'_>) {
        let (name, chart) = (self.name, self.chart.rsplit('/').next().unwrap_or_default());
        // A chart in a folder has numbers of its author's own.
        if !self.chart.is_empty() && !self.chart.starts_with(['.', '/']) {
            self.read_chart(values, see);
        }
        values.read_images(name.unwrap_or_default(), &mut |image| see(Sighting { release: name, chart, ..image }));
    }
}
