//! Terraform's syntax. A crate parses it, and only what an evaluator needs is kept, with the origin of each literal.

mod expressions;
mod syntax;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hcl_edit::parser;

use self::expressions::Converter;
pub use self::syntax::{Block, Body, Expression, Loop, Operator, Step};
use super::{Place, Source, Unreadable};

pub const TERRAGRUNT: &str = "terragrunt.hcl";
/// The text is parsed again for each.
const MAX_REPEATED_KEYS: usize = 100;
/// The crate's tree takes up to a hundred times as much.
const MAX_BYTES: usize = 4 << 20;

pub fn is_module_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "tf" || ending == "tofu")
}

/// Whether Terraform or Terragrunt may read a file without another one naming it.
pub fn is_terraform(path: &Path) -> bool {
    is_module_file(path) || path.extension().is_some_and(|ending| ending == "tfvars") || path.ends_with(TERRAGRUNT)
}

pub(super) fn is_hcl(path: &Path) -> bool {
    is_terraform(path) || path.extension().is_some_and(|ending| ending == "hcl")
}

pub(super) fn parse(source: &Arc<Source>) -> Result<Body, Unreadable> {
    // Passwords are kept in files of variables, so a broken line of one is not shown.
    let may_be_secret = source.file.path.extension().is_some_and(|ending| ending == "tfvars");
    let fault = |message: String, at: usize| {
        let mut place = Place::outside_objects(source, at..at);
        place.may_be_secret |= may_be_secret;
        Unreadable::new(message, Some(place))
    };
    if source.text.len() > MAX_BYTES {
        return Err(fault(format!("it is larger than {} MiB; split it", MAX_BYTES >> 20), 0));
    }
    // Terraform lets the last of two equal keys win, and the crate refuses them. So the later one is overwritten
    // with a number of the same length, and is then read from the text as it was.
    let (mut text, mut repeated_keys) = (source.text.clone(), HashMap::new());
    loop {
        let error = match parser::parse_body(&text) {
            Ok(body) => return Ok(Converter { source, repeated_keys: &repeated_keys }.body(&body)),
            Err(error) => error,
        };
        let start = error.location().offset();
        let key = key_at(&source.text, start).filter(|_| error.message().contains("redefined object key"));
        let number = text.get(start..).and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let stand_in = number.map_or(0, |taken: usize| taken.saturating_add(1)).to_string();
        match key.filter(|key| stand_in.len() <= key.len() && repeated_keys.len() < MAX_REPEATED_KEYS) {
            Some(key) => {
                text.replace_range(key.clone(), &format!("{stand_in:width$}", width = key.len()));
                repeated_keys.insert(start, key);
            }
            None => return Err(fault(format!("invalid HCL: {}", error.message()), start)),
        }
    }
}

/// The bytes of a name, or of a text with its quotes.
fn key_at(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = text.get(start..)?;
    let length = match rest.strip_prefix('"') {
        Some(inside) => inside.find(['"', '\\', '$', '\n']).filter(|end| inside.get(*end..=*end) == Some("\""))? + 2,
        None => rest.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))?,
    };
    Some(start..start + length)
}

/// A file for `templatefile`.
pub fn template(source: &Arc<Source>) -> Option<Expression> {
    let template = parser::parse_template(Some(&source.text).filter(|text| text.len() <= MAX_BYTES)?).ok()?;
    Some(Converter { source, repeated_keys: &HashMap::new() }.template(template.iter(), [false; 2]))
}
