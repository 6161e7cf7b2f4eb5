//! Text that is read line by line: its comments, and what looks like a version in it.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Starts a comment that says whose version a line has.
pub const SYSTEM_MARK: &str = "skewgate: system=";
pub const RENOVATE_MARK: &str = "renovate:";
/// A larger file is data, and a longer line was not written by hand.
pub const MAX_TEXT_BYTES: u64 = 1 << 20;
const MAX_LINE_BYTES: usize = 1000;
const COMMENT_STARTS: [&str; 6] = ["#", "//", "/*", "<!--", "-- ", ";"];
const PROSE_ENDINGS: [&str; 11] = ["md", "mdx", "markdown", "rst", "adoc", "txt", "html", "svg", "csv", "ipynb", "log"];
const PROSE_NAMES: [&str; 5] = ["CHANGELOG", "CHANGES", "LICENSE", "NOTICE", "README"];

/// A comment that speaks of its own line, or of the next one that is no comment.
pub struct Mark<'a> {
    /// What follows the start that was looked for.
    pub comment: &'a str,
    /// The bytes of that line, without its comment.
    pub code: Range<usize>,
}

/// Whether a file is for people, so that a version in it is only talked about.
pub fn is_prose(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.extension().is_some_and(|ending| PROSE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
        || PROSE_NAMES.iter().any(|known| name.starts_with(known))
}

pub fn has_marks(text: &str) -> bool {
    text.contains(SYSTEM_MARK) || text.contains(RENOVATE_MARK)
}

pub fn is_comment(line: &str) -> bool {
    COMMENT_STARTS.iter().any(|start| line.trim_start().starts_with(start))
}

/// A line without the comment that ends it.
pub fn code_of(line: &str) -> &str {
    let end = [" #", "\t#", " //", " /*", " <!--"].iter().filter_map(|start| line.find(start)).min();
    if is_comment(line) { "" } else { line.get(..end.unwrap_or(line.len())).unwrap_or(line).trim_end() }
}

/// The rest of a line whose comment starts with `mark`.
pub fn after_mark<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    let (before, rest) = line.split_once(mark)?;
    let is_in_comment = COMMENT_STARTS.iter().any(|start| before.trim_end().ends_with(start.trim_end()));
    is_in_comment.then(|| rest.trim_end().trim_end_matches("*/").trim_end_matches("-->"))
}

/// The comments that start with `mark`.
pub fn marks<'a>(text: &'a str, mark: &str) -> Vec<Mark<'a>> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut pending = None;
    for line in text.split_inclusive('\n') {
        let own = after_mark(line, mark);
        if is_comment(line) {
            pending = own.or(pending);
        } else if let Some(comment) = own.or(pending.take()) {
            found.push(Mark { comment, code: start..start + code_of(line).len() });
        }
        start += line.len();
    }
    found
}

/// The bytes of the first version in some code, such as `v1.33.1+k3s1`. Failing that, of a lone major such as that in
/// `postgres:16-alpine` or `PG_MAJOR=16`.
pub fn version_in(code: &str) -> Option<Range<usize>> {
    static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let dotted = r"(?:^|[^\w.]|_)(v?\d+(?:\.\d+){1,3}(?:[-+]\w+(?:[-+]\w+|\.\d+)*)?)(?:[^\w.]|\.[a-z]|$)";
        let major = r#"(?:^|[:=]\s*["']?)(v?\d{1,2}(?:-[a-z][\w.-]*)?)(?:["'@,;)\s]|$)"#;
        [dotted, major].iter().filter_map(|form| Regex::new(form).ok()).collect()
    });
    if code.len() > MAX_LINE_BYTES || !code.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    FORMS.iter().find_map(|form| Some(form.captures(code)?.get(1)?.range()))
}

/// The names, images and URLs in some code, each without a tag or a scheme.
pub fn tokens(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c))
}

/// Whether it is what `terraform show -json` prints, which holds secrets in clear.
pub(super) fn is_terraform_plan(text: &str) -> bool {
    let has_key = |key| text.contains(&format!("\"{key}\""));
    text.trim_start().starts_with('{') && has_key("terraform_version") && has_key("format_version")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_version_in_a_line() {
        for (line, expected) in [
            ("VERSION=\"1.9.1\"", Some("1.9.1")),
            ("  --version v2.9.1 \\", Some("v2.9.1")),
            ("const k3s = 'v1.33.1+k3s1';", Some("v1.33.1+k3s1")),
            ("FROM postgres:16-alpine AS db", Some("16-alpine")),
            ("FROM postgres:16.4-alpine3.20@sha256:00ff", Some("16.4-alpine3.20")),
            ("PG_MAJOR := 16", Some("16")),
            ("curl -O https://example.com/istio-1.24.2.tar.gz", Some("1.24.2")),
            ("url: https://example.com/controller-v1.12.0/deploy.yaml", Some("v1.12.0")),
            ("python3.12 -m deploy", None),
            ("port: 5432", None),
        ] {
            assert_eq!(version_in(line).and_then(|bytes| line.get(bytes)), expected, "{line}");
        }
    }
}
