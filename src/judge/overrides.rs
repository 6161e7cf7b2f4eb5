//! The way through: `skewgate.dev/allow: CODE=TOKEN[,...]` turns one error into a warning.
//!
//! The token names the very change, so an override that is left behind excuses nothing later.

use std::collections::HashSet;

use itertools::Itertools;

use crate::digest::sha256_hex;
use crate::finding::{
    ALLOW_ANNOTATION, ALLOW_COMMENT, Code, Finding, Findings, Token, Waiver, override_entries, overrides_on,
};
use crate::object::Object;
use crate::rules::Version;
use crate::text::quoted;

const HASH_DIGITS: usize = 8;

/// Excuses the errors that are overridden, and with `tells_how` tells the others how to be.
pub fn apply(found: &mut Findings, object: Option<&Object>, is_create: bool, tells_how: bool) {
    let how = match (object, &found.owner_overrides) {
        (Some(_), _) => format!("annotate with {ALLOW_ANNOTATION}:"),
        (None, Some(_)) if found.is_in_plain_file => format!("add the comment # {ALLOW_COMMENT}"),
        (None, Some(_)) => format!("annotate any checked object with {ALLOW_ANNOTATION}:"),
        (None, None) => return,
    };
    let by = if found.is_in_plain_file && object.is_none() { "a comment" } else { ALLOW_ANNOTATION };
    let own = object.map(overrides_on).unwrap_or_default();
    let owners = found.owner_overrides.as_deref().unwrap_or_default();
    let granted: HashSet<_> =
        override_entries(&own).chain(override_entries(owners)).map(|(code, token)| (code, comparable(token))).collect();

    for finding in found.list.iter_mut().filter(|finding| finding.is_error()) {
        let (code, token) = (finding.code.as_str(), token_of(finding));
        let entry = format!("{code}={token}");
        let owner_covers = |(granted, range)| granted == code && is_within(&finding.token, range);
        // An object that is created again brings along the override with which it came to its version.
        let came_by = |(granted, step): &(&str, String)| {
            *granted == code && is_create && token.starts_with("..") && step.ends_with(&comparable(&token))
        };
        if granted.contains(&(code, comparable(&token)))
            || granted.iter().any(came_by)
            || override_entries(owners).any(owner_covers)
        {
            finding.waive(Waiver::Override, &format!("overridden by {by}"));
        } else if tells_how {
            let for_same_change = granted.iter().filter(|(_, own)| *own == comparable(&token)).map(|(code, _)| *code);
            let misspelt = for_same_change.filter(|code| code.parse::<Code>().is_err()).min();
            let hint = misspelt.map(|code| format!("no finding has the code {}; ", quoted(code))).unwrap_or_default();
            finding.asides.push(format!("{hint}to override, {how} {entry}"));
        }
        finding.override_entry = Some(entry);
    }
}

/// Says what is left where a policy forbids them.
pub fn refuse(found: &mut Findings) {
    for finding in found.list.iter_mut().filter(|finding| finding.is_error()) {
        finding.asides.push("forbidOverrides is set, so only an exception in a GatePolicy lets this through".into());
    }
}

/// Users store these, so what goes into one must not change.
fn token_of(finding: &Finding) -> String {
    match &finding.token {
        Token::Step { old, new } => format!("{old}..{new}"),
        Token::Uid(uid) => uid.clone(),
        Token::Content(content) => sha256_hex(format!("{}\n{content}", finding.subject).as_bytes(), HASH_DIGITS),
    }
}

/// Cluster API adds the `v` on the way in, so a token from a file must match without it.
fn comparable(token: &str) -> String {
    token.split("..").map(|version| version.strip_prefix('v').unwrap_or(version)).join("..")
}

/// A controller carries out its owner's change in steps, each inside the owner's `OLD..NEW`.
fn is_within(token: &Token, range: &str) -> bool {
    let parse = |(old, new): (&str, &str)| Version::parse(old).zip(Version::parse(new));
    let Token::Step { old, new } = token else { return false };
    let Some((old, new)) = parse((old, new)) else { return false };
    let Some((start, end)) = range.split_once("..").and_then(parse) else { return false };
    let backwards = start.compare(&end).reverse();
    backwards.is_ne() && [(&start, &old), (&old, &new), (&new, &end)].iter().all(|(a, b)| a.compare(b) != backwards)
}
