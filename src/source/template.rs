//! Tells a template from a manifest that is broken.
//!
//! Braces alone prove nothing, since alerts and dashboards have them in strings. A file is a template
//! if it is its actions, such as `{{ if .Values.enabled }}`, that keep it from being read.

/// How an action starts and ends in Go's templates, Jinja, ERB, Terraform and envsubst.
const DELIMITERS: [(&str, &str); 6] =
    [("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("<%", "%>"), ("%{", "}"), ("${", "}")];
/// Stands for each byte of an action until it is known what else its line holds.
const MARK: char = '\0';

/// The text with a word for each action, or with spaces where a line has nothing else.
/// All the rest keeps its place. `None` if there is no action.
pub fn without_actions(text: &str) -> Option<String> {
    let marked = DELIMITERS.iter().fold(text.to_owned(), |text, (open, close)| mark_actions(&text, open, close));
    let fill = |line: &str| {
        let has_only_actions = line.chars().all(|c| c == MARK || c.is_whitespace());
        line.replace(MARK, if has_only_actions { " " } else { "x" })
    };
    (marked != text).then(|| marked.split_inclusive('\n').map(fill).collect())
}

fn mark_actions(text: &str, open: &str, close: &str) -> String {
    let mut marked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, from_action)) = rest.split_once(open) {
        let Some((inside, after)) = from_action.split_once(close) else { break };
        let action = open.bytes().chain(inside.bytes()).chain(close.bytes());
        marked.push_str(before);
        marked.extend(action.map(|byte| if byte == b'\n' { '\n' } else { MARK }));
        rest = after;
    }
    marked + rest
}
