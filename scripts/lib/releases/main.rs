//! Makes `releases/data.json` from git repositories. `scripts/releases` runs it, and releases/README.md describes it.

mod copies;
#[path = "../../../src/releases/format.rs"]
mod format;
mod lists;
mod schedule;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;
use itertools::Itertools;
use serde::Deserialize;

use self::copies::Copies;
use self::format::{Chart, Data, Releases};
use self::lists::List;

const CREDIT: &str = "Dates, and many of the versions, are from endoflife.date: Copyright 2020 endoflife.date \
                      contributors, under the MIT licence. releases/sources.yaml names each source.";

#[derive(Parser)]
struct Args {
    /// A folder with a clone of each source, named OWNER+NAME
    #[arg(long, value_name = "FOLDER")]
    from: PathBuf,
    /// First clone each source into that folder from GitHub, or bring it up to date
    #[arg(long)]
    fetch: bool,
}

/// Where the facts of one system come from.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sources {
    support: Option<String>,
    versions: Option<List>,
    images: Vec<String>,
    charts: Vec<ChartSource>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChartSource {
    name: String,
    repository: String,
    versions: List,
}

fn main() -> anyhow::Result<()> {
    let Args { from, fetch } = Args::parse();
    let sources = fs::read_to_string("releases/sources.yaml").context("cannot read releases/sources.yaml")?;
    let data = gather(&sources, &Copies::new(from, fetch))?;
    Ok(fs::write("releases/data.json", format!("{}\n", serde_json::to_string_pretty(&data)?))?)
}

/// A source that fails stops it all, so that no fact is lost in silence.
fn gather(sources: &str, copies: &Copies) -> anyhow::Result<Data> {
    let sources: BTreeMap<String, Sources> = serde_saphyr::from_str(sources).context("in releases/sources.yaml")?;
    let mut data = Data { date: schedule::date(copies)?, credit: CREDIT.to_owned(), ..Data::default() };
    for (name, own) in sources {
        let context = || format!("in the sources of {name}");
        if let Some(product) = &own.support {
            data.support.insert(product.clone(), schedule::of(product, copies).with_context(context)?);
        }
        let releases = releases_of(own, copies).with_context(context)?;
        data.systems.insert(name, releases);
    }
    Ok(data)
}

fn releases_of(Sources { support, versions, images, charts }: Sources, copies: &Copies) -> anyhow::Result<Releases> {
    let chart = |ChartSource { name, repository, versions }| {
        anyhow::Ok(Chart { versions: versions.newest(&name, copies)?, name, repository })
    };
    let versions = versions.map(|list| list.newest("", copies)).transpose()?.unwrap_or_default();
    Ok(Releases { support, versions, images, charts: charts.into_iter().map(chart).try_collect()? })
}
