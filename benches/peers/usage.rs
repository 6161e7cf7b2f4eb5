//! What the kernel says a process costs.

use std::fs;

use anyhow::Context;

/// The unit of the times in /proc, on every Linux.
const TICKS_PER_SECOND: f64 = 100.0;

/// User and system time.
pub fn cpu_seconds(process: u32) -> anyhow::Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let after_name = stat.rsplit_once(") ").context("no process name")?.1;
    let ticks: Result<f64, _> = after_name.split(' ').skip(11).take(2).map(str::parse::<f64>).sum();
    Ok(ticks? / TICKS_PER_SECOND)
}

pub fn peak_mib(process: u32) -> anyhow::Result<f64> {
    mib(process, "VmHWM:")
}

pub fn heap_mib(process: u32) -> anyhow::Result<f64> {
    mib(process, "RssAnon:")
}

/// The pages of the binary and its libraries, which the kernel drops and reads again as it likes.
pub fn code_mib(process: u32) -> anyhow::Result<f64> {
    mib(process, "RssFile:")
}

fn mib(process: u32, key: &str) -> anyhow::Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let amount =
        status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB")).context("no such amount")?;
    Ok(amount.trim().parse::<f64>()? / 1024.0)
}
