//! `-o markdown`: a page for a job's summary, a comment or a ticket.

mod audit;
mod check;
mod findings;
mod page;
mod route;

use std::io::{self, Write};

pub use self::route::write as write_route;
use super::Report;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let page = if report.statuses.is_some() { audit::page(report) } else { check::page(report) };
    out.write_all(page.finish().as_bytes())
}
