//! A project's `.env`, and `${VAR}` as Compose fills it in. A variable that is not set stays as it is written.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::build::variables::closing_brace;
use crate::source::{Files, Source, Value};

const MAX_NESTING: usize = 8;
/// A longer value is no part of an image or a path, and a few lines could double it again and again.
const MAX_VALUE_BYTES: usize = 1024;

#[derive(Clone, Default)]
pub struct Variables {
    values: Arc<HashMap<String, Value>>,
    /// Where they are set.
    pub files: Vec<Arc<Source>>,
}

impl Variables {
    /// None if there is no such file.
    pub fn read(files: &Files<'_>, key: &Path) -> Self {
        let Some(contents) = files.get(key) else { return Self::default() };
        let mut variables = Self { files: vec![contents.source.clone()], ..Self::default() };
        for line in Value::of_file(&contents.source).split("\n") {
            if let Some((name, value)) = variables.assignment(&line).filter(|(_, it)| it.str().len() <= MAX_VALUE_BYTES)
            {
                Arc::make_mut(&mut variables.values).insert(name, value);
            }
        }
        variables
    }

    /// A value may be in quotes, and may refer to those above it unless the quotes are single.
    fn assignment(&self, line: &Value) -> Option<(String, Value)> {
        let (name, rest) = line.str().split_once(['=', ':'])?;
        let name = name.trim().trim_start_matches("export ").trim();
        let written = rest.trim_start();
        let start = line.str().len() - written.len();
        let value = match written.chars().next() {
            Some(quote @ ('"' | '\'')) => line.slice(start + 1..start + 1 + written.get(1..)?.find(quote)?),
            _ => line.slice(start..start + written.split(" #").next()?.trim_end().len()),
        };
        let value = if written.starts_with('\'') { value } else { self.fill(&value, 0) };
        (!name.starts_with('#')).then(|| (name.to_owned(), value))
    }

    /// With others that win over these.
    pub fn under(mut self, others: &Self) -> Self {
        Arc::make_mut(&mut self.values).extend(others.values.iter().map(|(name, it)| (name.clone(), it.clone())));
        self
    }

    /// Null if it is not set.
    pub fn get(&self, name: &str) -> Value {
        self.values.get(name).cloned().unwrap_or_default()
    }

    pub fn in_value(&self, value: &Value) -> Value {
        value
            .rewritten("", &mut |_, text| text.str().contains('$').then(|| self.fill(text, 0)))
            .unwrap_or(value.clone())
    }

    fn fill(&self, value: &Value, depth: usize) -> Value {
        let (text, mut parts, mut done) = (value.str(), Vec::new(), 0);
        while let Some(start) = text.get(done..).and_then(|rest| Some(done + rest.find('$')?)) {
            let rest = text.get(start + 1..).unwrap_or_default();
            let (filled, end) = match rest.chars().next() {
                Some('$') => (Some("$".into()), start + 2),
                Some('{') => {
                    let Some(brace) = closing_brace(text, start).filter(|_| depth < MAX_NESTING) else { break };
                    (self.evaluate(&value.slice(start + 2..brace), depth), brace + 1)
                }
                _ => (self.values.get(name_in(rest)).cloned(), start + 1 + name_in(rest).len()),
            };
            parts.extend([value.slice(done..start), filled.unwrap_or_else(|| value.slice(start..end))]);
            done = end;
        }
        parts.push(value.slice(done..text.len()));
        Value::join(parts)
    }

    /// What stands between the braces. After a colon, an empty variable counts as not set.
    fn evaluate(&self, expression: &Value, depth: usize) -> Option<Value> {
        let text = expression.str();
        let rest = text.get(name_in(text).len()..)?;
        let value = self.values.get(name_in(text)).filter(|it| it.text().is_some() || !rest.starts_with(':'));
        let Some((operator, argument)) = rest.trim_start_matches(':').split_at_checked(1) else {
            return value.cloned();
        };
        let argument = || self.fill(&expression.slice(text.len() - argument.len()..text.len()), depth + 1);
        match (operator, value) {
            ("-", None) | ("+", Some(_)) => Some(argument()),
            ("+", None) => Some("".into()),
            _ => value.cloned(),
        }
    }
}

fn name_in(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}
