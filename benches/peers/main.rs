//! skewgate beside its peers. Run it with `scripts/bench [PART]...`.

mod files;
#[path = "../../scripts/lib/https.rs"]
mod https;
mod load;
mod objects;
mod reviews;
mod servers;

use std::path::Path;

/// The median round is reported.
const ROUNDS: usize = 3;

type Part = fn(&Path) -> anyhow::Result<()>;

const PARTS: [(&str, Part); 2] = [("reviews", reviews::run), ("files", files::run)];

fn main() -> anyhow::Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let names = PARTS.map(|(name, _)| name);
    anyhow::ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), "the parts are {}", names.join(", "));
    for (name, run) in PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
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
