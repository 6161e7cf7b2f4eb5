//! Fills in `${VAR}` as Flux does. A variable that is not known stays as it is written.

use std::collections::BTreeMap;
use std::sync::Arc;

use regex_lite::Regex;

use crate::source::{Source, Value};

const MAX_NESTING: usize = 8;
/// No version is longer, and matching a pattern takes its square.
const MAX_MATCHED_BYTES: usize = 1024;

#[derive(Default, serde::Serialize)]
pub struct Variables {
    /// Null for one that a Secret sets.
    values: BTreeMap<String, Value>,
    /// Where they are set.
    #[serde(skip)]
    pub files: Vec<Arc<Source>>,
    /// One of their sources is not in the repository, and may set any.
    pub is_partial: bool,
}

impl Variables {
    /// The members of a mapping. They win over those that are there.
    pub fn add(&mut self, mapping: &Value) {
        let text = |value: &Value| if value.exists() { value.to_text() } else { value.with("") };
        self.values.extend(mapping.members().map(|(name, value)| (name.clone(), text(value))));
    }

    /// Only the keys of a Secret's mapping. Such a variable stays as it is written, and its default does not count.
    pub fn add_hidden(&mut self, mapping: &Value) {
        self.values.extend(mapping.members().map(|(name, _)| (name.clone(), Value::default())));
    }

    pub fn in_text(&self, text: &str) -> String {
        if text.contains("${") { self.fill(&text.into(), 0).str().to_owned() } else { text.to_owned() }
    }

    /// Flux fills them into YAML that has no needless quotes, so the result may be a number or a list.
    pub fn in_value(&self, value: &Value) -> Value {
        let mut fill = |_: &str, text: &Value| {
            let filled =
                Some(self.fill(Some(text).filter(|it| it.str().contains("${"))?, 0)).filter(|it| it != text)?;
            Some(if text.str().contains('\n') {
                filled
            } else if text.str().starts_with('$') && filled.str().starts_with(['"', '\'', '[', '{']) {
                filled.embedded().unwrap_or(filled)
            } else {
                filled.unquoted()
            })
        };
        value.rewritten("", &mut fill).unwrap_or(value.clone())
    }

    fn fill(&self, value: &Value, depth: usize) -> Value {
        let (text, mut parts, mut done) = (value.str(), Vec::new(), 0);
        while let Some(start) = text.get(done..).and_then(|rest| Some(done + rest.find("${")?)) {
            let Some(end) = closing_brace(text, start) else { break };
            let is_escaped = start > done && text.get(start - 1..start) == Some("$");
            let filled =
                (!is_escaped && depth < MAX_NESTING).then(|| self.evaluate(&value.slice(start + 2..end), depth));
            parts.push(value.slice(done..start - usize::from(is_escaped)));
            parts.push(filled.flatten().unwrap_or_else(|| value.slice(start..end + 1)));
            done = end + 1;
        }
        parts.push(value.slice(done..text.len()));
        Value::join(parts)
    }

    /// What stands between the braces.
    fn evaluate(&self, expression: &Value, depth: usize) -> Option<Value> {
        let text = expression.str();
        if let Some(name) = text.strip_prefix('#') {
            return Some(expression.with(&*self.values.get(name).filter(|it| it.exists())?.str().len().to_string()));
        }
        let (name, function) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
        let value = self.values.get(name);
        if value.is_some_and(|it| !it.exists()) {
            return None;
        }
        if let Some(default) = [":=", ":-", "=", "-"].iter().find_map(|mark| function.strip_prefix(mark)) {
            let default = || self.fill(&expression.slice(text.len() - default.len()..text.len()), depth + 1);
            return Some(value.filter(|it| !it.str().is_empty()).cloned().unwrap_or_else(default));
        }
        if function.is_empty() { value.cloned() } else { call(function, value?) }
    }
}

pub fn closing_brace(text: &str, start: usize) -> Option<usize> {
    let mut depth = 0;
    let (offset, _) = text.get(start..)?.match_indices(['{', '}']).find(|(_, brace)| {
        depth += if *brace == "{" { 1 } else { -1 };
        depth == 0
    })?;
    Some(start + offset)
}

/// One of Bash's functions on strings, such as `#v` or `/a/b`.
fn call(function: &str, value: &Value) -> Option<Value> {
    let text = Some(value.str()).filter(|text| text.len() <= MAX_MATCHED_BYTES)?;
    let marks = ["##", "#", "%%", "%", "//", "/#", "/%", "/", ":", "^^", "^", ",,", ","];
    let (mark, argument) = marks.into_iter().find_map(|mark| Some((mark, function.strip_prefix(mark)?)))?;
    let (pattern, replacement) = argument.split_once('/').unwrap_or((argument, ""));
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    let changed = match mark {
        "#" | "##" | "%" | "%%" => {
            let glob = regex_lite::escape(argument).replace("\\*", "[^/]*").replace("\\?", "[^/]");
            let (glob, is_prefix) = (Regex::new(&format!("^{glob}$")).ok()?, mark.starts_with('#'));
            let cuts = (0..=text.len()).filter_map(|at| Some((at, text.split_at_checked(at)?)));
            let mut cuts = cuts.filter(|(_, (head, tail))| glob.is_match(if is_prefix { head } else { tail }));
            let cut = if matches!(mark, "#" | "%%") { cuts.next() } else { cuts.next_back() };
            let kept = cut.map(|(at, _)| if is_prefix { at..text.len() } else { 0..at });
            return Some(kept.map_or(value.clone(), |kept| value.slice(kept)));
        }
        ":" => {
            let (start, length) = argument.split_once(':').map_or((argument, None), |(start, it)| (start, Some(it)));
            let start = start.parse::<usize>().ok()?.min(text.len());
            let length = length.map_or(Ok(text.len()), str::parse).ok()?;
            return Some(value.slice(start..start.saturating_add(length).min(text.len())));
        }
        "//" => text.replace(pattern, replacement),
        "/" => text.replacen(pattern, replacement, 1),
        "/#" => text.strip_prefix(pattern).map_or(text.to_owned(), |rest| format!("{replacement}{rest}")),
        "/%" => text.strip_suffix(pattern).map_or(text.to_owned(), |rest| format!("{rest}{replacement}")),
        "^^" => text.to_uppercase(),
        "^" => first.to_uppercase() + rest,
        ",," => text.to_lowercase(),
        _ => first.to_lowercase() + rest,
    };
    Some(value.with(&*changed))
}
