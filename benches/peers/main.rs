//! skewgate beside its peers. Run it with `scripts/bench [PART]...`.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "a failed check ends the run")]

mod application_sets;
mod beside;
mod chart;
mod clusters;
mod conditions;
mod files;
mod fleet;
mod floor;
mod growth;
mod load;
mod objects;
mod overload;
mod placement;
mod planning;
mod records;
mod repositories;
mod reviews;
mod servers;
mod soak;
#[path = "../../tests/e2e/support/mod.rs"]
#[expect(dead_code, unused_imports, reason = "the tests use more of it")]
mod support;
mod terraform;
mod usage;
mod values;
mod writes;

use std::path::Path;

/// The median round is reported.
const ROUNDS: usize = 3;

type Part = fn(&Path) -> anyhow::Result<()>;

const PARTS: [(&str, Part); 17] = [
    ("reviews", reviews::run),
    ("beside", beside::run),
    ("values", values::run),
    ("writes", writes::run),
    ("conditions", conditions::run),
    ("files", files::run),
    ("catalogue", repositories::with_catalogue),
    ("clusters", clusters::run),
    ("application-sets", application_sets::run),
    ("terraform", terraform::run),
    ("planning", planning::run),
    ("growth", growth::run),
    ("fleet", fleet::run),
    ("placement", placement::run),
    ("records", records::run),
    ("overload", overload::run),
    ("soak", soak::run),
];

fn main() -> anyhow::Result<()> {
    if let Ok(address) = std::env::var(floor::ADDRESS) {
        return floor::serve(&address);
    }
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let names = PARTS.map(|(name, _)| name);
    anyhow::ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), "the parts are {}", names.join(", "));
    // The soak takes ten minutes, so it runs only when it is named.
    let is_wanted = |name: &str| wanted.iter().any(|wanted| wanted == name) || (wanted.is_empty() && name != "soak");
    for (name, run) in PARTS.iter().filter(|(name, _)| is_wanted(name)) {
        println!("\n## {name}\n");
        run(tempfile::tempdir()?.path())?;
    }
    Ok(())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    percentile(values.collect(), 50)
}

fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() * percent / 100).copied().unwrap_or(f64::NAN)
}
