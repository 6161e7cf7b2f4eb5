//! An audit for a terminal.

use std::collections::HashSet;
use std::io::{self, Write};

use itertools::Itertools;

use super::fleet::{self, Column};
use super::{
    OVERRIDES, Section, about_the_data, behind, charts_without_rule, heading, holder, holder_of, name_of, sections,
    sentence, setter_of, written_in,
};
use crate::plan::status::UpgradeStatus;
use crate::report::{Report, aligned};
use crate::text::{brief, one_line};

const COLUMNS: usize = 100;
const INDENT: &str = "    ";

/// A system's step, and who holds it. The reason is given the first time.
type Explained = HashSet<(String, Option<String>, String)>;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    report.upgrades().try_for_each(|status| writeln!(out, "{}", one_line(&sentence(status))))?;
    if report.upgrades().next().is_some() {
        writeln!(out)?;
    }
    let (sections, mut explained) = (sections(report), Explained::new());
    for section in &sections {
        if !report.is_of_cluster() {
            heading(section.environment).iter().try_for_each(|line| write_wrapped(line, "", out))?;
        }
        write_section(section, &mut explained, out)?;
    }
    write_fleet(&fleet::columns(&sections), out)?;
    write_overrides(report, out)?;
    for closing in charts_without_rule(report).into_iter().chain((!sections.is_empty()).then(about_the_data)) {
        write_wrapped(&closing, "", out)?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_section(section: &Section<'_>, explained: &mut Explained, out: &mut dyn Write) -> io::Result<()> {
    let row = |it: &&UpgradeStatus| {
        let cells =
            [name_of(it), brief(&it.version), behind(it), it.support.to_string(), it.next.clone().unwrap_or_default()];
        Vec::from(cells.map(|cell| if cell.is_empty() { "-".to_owned() } else { cell }))
    };
    let heading = Vec::from(["SYSTEM", "VERSION", "BEHIND", "SUPPORT", "NEXT"].map(str::to_owned));
    let mut lines = aligned(&Vec::from_iter([heading].into_iter().chain(section.statuses.iter().map(row)))).into_iter();
    writeln!(out, "{}", lines.next().unwrap_or_default())?;
    for (line, status) in lines.zip(&section.statuses) {
        writeln!(out, "{line}")?;
        let step = match &status.write {
            Some(Ok(text)) => format!("write {text} in {}", written_in(status)),
            Some(Err(cause)) => format!("in {}; no exact version, as {cause}", written_in(status)),
            None => format!("in {}", written_in(status)),
        };
        write_wrapped(&step, INDENT, out)?;
        let mut told_before = Vec::new();
        for hold in &status.holds {
            let holder = holder(status, hold);
            if explained.insert((name_of(status), status.next.clone(), holder.clone())) {
                write_wrapped(&format!("{holder}: {}", hold.message), INDENT, out)?;
            } else {
                told_before.push(holder);
            }
        }
        if !told_before.is_empty() {
            write_wrapped(&told_before.iter().unique().join("; "), INDENT, out)?;
        }
    }
    writeln!(out)
}

fn write_overrides(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    if report.overrides.is_empty() {
        return Ok(());
    }
    writeln!(out, "{OVERRIDES}")?;
    for standing in &report.overrides {
        write_wrapped(&format!("{} on {}", standing.entry, holder_of(standing)), "", out)?;
        write_wrapped(&format!("set by {}", setter_of(standing)), INDENT, out)?;
    }
    writeln!(out)
}

/// In as many parts as it takes to fit.
fn write_fleet(columns: &[Column], out: &mut dyn Write) -> io::Result<()> {
    if columns.is_empty() {
        return Ok(());
    }
    writeln!(out, "All environments")?;
    let mut rest = columns;
    while !rest.is_empty() {
        let table = |count: usize| aligned(&fleet::rows(rest.get(..count).unwrap_or(rest)));
        let fits = |count: &usize| table(*count).iter().all(|line| line.chars().count() <= COLUMNS);
        let count = (2..=rest.len()).take_while(fits).last().unwrap_or(1);
        writeln!(out, "{}\n", table(count).join("\n"))?;
        rest = rest.get(count..).unwrap_or_default();
    }
    fleet::groups(columns).try_for_each(|group| write_wrapped(&group, "", out))?;
    writeln!(out, "{}\n", fleet::LEGEND)
}

/// A path or a version is never broken, so that it can be copied.
fn write_wrapped(text: &str, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    let further = format!("{indent}{INDENT}");
    let options = textwrap::Options::new(COLUMNS).initial_indent(indent).subsequent_indent(&further);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    writeln!(out, "{}", textwrap::fill(&one_line(text), options))
}
