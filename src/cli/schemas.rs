//! `skewgate crds` and `skewgate schema`

use std::io::Write;

use super::Output;
use crate::policy::schema;
use crate::report::objects;

pub fn crds() -> anyhow::Result<Output> {
    let mut output = Output::default();
    objects::write(schema::crds(), objects::Format::Yaml, &mut output.text)?;
    Ok(output)
}

pub fn json_schema() -> anyhow::Result<Output> {
    let mut output = Output::default();
    writeln!(output.text, "{:#}", schema::json_schema())?;
    Ok(output)
}
