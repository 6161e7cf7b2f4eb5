//! The two hash labels. A manifest and the object that the API server makes of it hash alike.
//!
//! Users store these values. Anything that changes one needs a new prefix and a table of its own.

mod canonical;
mod normalise;
mod table_v1;
#[cfg(test)]
mod tests;

use crate::digest::sha256_hex;
use crate::object::Json;
use crate::policy::format::{Parsed, VolatilePath};

const PREFIX: &str = "v1-";
/// A label's value holds at most 63 characters.
const HEX_DIGITS: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub struct Hashes {
    pub template: String,
    pub spec: String,
}

impl Hashes {
    /// `None` if the spec has no template.
    pub fn of(mut spec: Json<'_>, volatile: &[Parsed<VolatilePath>]) -> Option<Self> {
        normalise::fields(&mut spec, table_v1::DEPLOYMENT_SPEC);
        if !volatile.is_empty() {
            // After the table, since a default may depend on a volatile field; and before it, for what is left empty.
            for Parsed(VolatilePath(path)) in volatile {
                spec.remove_all(path.get(1..)?);
            }
            normalise::fields(&mut spec, table_v1::DEPLOYMENT_SPEC);
        }
        let (text, template) = canonical::with_place_of(&spec, "template")?;
        Some(Self { template: label_value(text.get(template)?), spec: label_value(&text) })
    }
}

fn label_value(canonical: &[u8]) -> String {
    format!("{PREFIX}{}", sha256_hex(canonical, HEX_DIGITS))
}
