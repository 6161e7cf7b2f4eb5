//! Dates of support, from the pages of endoflife.date. Only the data at their top is read.

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::copies::Copies;
use crate::format::{ENDED, OPEN, Schedule};

const REPOSITORY: &str = "endoflife-date/endoflife.date";

#[derive(Deserialize)]
struct Page {
    releases: Vec<Cycle>,
}

/// Each end is a date, or says only whether it has come.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cycle {
    release_cycle: String,
    #[serde(default)]
    eol: Value,
    #[serde(default)]
    eoes: Value,
}

/// The day of the copy.
pub fn date(copies: &Copies) -> anyhow::Result<String> {
    Ok(copies.git(REPOSITORY, &["log", "-1", "--format=%cs"])?.trim().to_owned())
}

pub fn of(product: &str, copies: &Copies) -> anyhow::Result<Schedule> {
    let text = copies.git(REPOSITORY, &["show", &format!("HEAD:products/{product}.md")])?;
    let page: Page = serde_saphyr::from_str(text.split("\n---").next().context("its page is empty")?)?;
    let is_numbers = |name: &str| name.split('.').all(|part| part.parse::<u32>().is_ok());
    let mut schedule = Schedule::default();
    for Cycle { release_cycle, eol, eoes } in page.releases.into_iter().filter(|it| is_numbers(&it.release_cycle)) {
        let ends = eol.as_str().unwrap_or(if eol == true { ENDED } else { OPEN });
        schedule.ends.insert(release_cycle.clone(), ends.to_owned());
        schedule.extended.extend(eoes.as_str().map(|day| (release_cycle, day.to_owned())));
    }
    ensure!(!schedule.ends.is_empty(), "the page of {product} has no numbered series");
    Ok(schedule)
}
