//! A finding is data. The webhook's lines and the CLI's formats are renderings of it.

mod code;
mod doubt;

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use strum::{AsRefStr, Display};

pub use self::code::Code;
pub use self::doubt::Doubt;
use crate::object::{FieldPath, Object};
use crate::rules::Version;
use crate::text::one_line;

/// Holds `CODE=TOKEN[,...]`. Each entry turns one error into a warning.
pub const ALLOW_ANNOTATION: &str = "skewgate.dev/allow";
/// Starts the same entries in a comment, for files that hold no object.
pub const ALLOW_COMMENT: &str = "skewgate: allow";

/// The code and the token of each entry in an annotation or a comment.
pub fn override_entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(',').filter_map(|entry| entry.split_once('=')).map(|(code, token)| (code.trim(), token.trim()))
}

/// What an object's annotation holds, if it has one.
pub fn overrides_on(object: &Object) -> Cow<'_, str> {
    object.annotation(ALLOW_ANNOTATION).unwrap_or_default()
}

/// Of one guard on one object. Three bytes of input can make a kilobyte of findings.
const MAX_FINDINGS: usize = 10_000;

/// An error denies the write, a warning is shown, and a note is shown only by the CLI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema, AsRefStr, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// What an override of an error is tied to, so that it excuses nothing later.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// A version change. `old` is empty when there was none.
    Step { old: String, new: String },
    /// The offending content, which is hashed.
    Content(String),
    /// A pod's uid, so that its replacement is guarded again.
    Uid(String),
}

impl Token {
    pub fn step(old: Option<&Version>, new: &Version) -> Self {
        Self::Step { old: old.map(Version::to_string).unwrap_or_default(), new: new.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiver {
    /// By the guard or the ratchet: the write is legitimate.
    Rule,
    Exception,
    Override,
    /// The guard is in Warn or Audit mode.
    Mode,
    /// It was only a warning, of a system that nobody has asked to enforce.
    Advisory,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// Filled in by the engine.
    pub guard: Option<String>,
    pub field: Option<FieldPath>,
    /// The software that it is about, where the object does not show that.
    pub title: Option<String>,
    /// The change, the reason and the way forward.
    pub message: String,
    /// What was added later: why it was let through, or how to override it.
    pub asides: Vec<String>,
    /// The rule or related object at fault, by name and never by list index.
    pub subject: String,
    /// The kind and name of another object that is at fault. An exception for that one counts too.
    pub culprit: Option<Box<(String, String)>>,
    /// Minors or replicas over the limit, else 0.
    pub size: u64,
    pub token: Token,
    /// Another field that it rests on. A patch that leaves that one out cannot be blamed.
    pub premise: Option<FieldPath>,
    /// A change to another object can mend it, so among several changes their order matters.
    pub depends_on_order: bool,
    /// Why an error was let through, if it was.
    pub waiver: Option<Waiver>,
    /// The entry of the `skewgate.dev/allow` annotation that excuses this error, or that did.
    pub override_entry: Option<String>,
}

impl Finding {
    /// About no one field.
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            severity,
            guard: None,
            field: None,
            title: None,
            message: message.into(),
            asides: Vec::new(),
            subject: String::new(),
            culprit: None,
            size: 0,
            token: Token::Content(String::new()),
            premise: None,
            depends_on_order: false,
            waiver: None,
            override_entry: None,
        }
    }

    pub fn error(code: Code, field: impl Into<FieldPath>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message).at(field)
    }

    pub fn warning(code: Code, field: impl Into<FieldPath>, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message).at(field)
    }

    pub fn not_checked(field: impl Into<FieldPath>, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, Code::NotChecked, message).at(field)
    }

    pub fn at(self, field: impl Into<FieldPath>) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    pub fn about_its_field(self) -> Self {
        Self { subject: self.field.as_ref().map(|field| field.keys_only().to_string()).unwrap_or_default(), ..self }
    }

    pub fn about(self, subject: impl ToString) -> Self {
        Self { subject: subject.to_string(), ..self }
    }

    pub fn blaming(self, other: &Object) -> Self {
        Self { culprit: other.name().map(|name| Box::new((other.kind().into(), name.into()))), ..self }
    }

    pub fn sized(self, size: u64) -> Self {
        Self { size, ..self }
    }

    pub fn given(self, premise: &str) -> Self {
        Self { premise: Some(premise.into()), ..self }
    }

    pub fn depending_on_order(self) -> Self {
        Self { depends_on_order: true, ..self }
    }

    pub fn pinned_to(self, content: impl ToString) -> Self {
        self.with_token(Token::Content(content.to_string()))
    }

    pub fn with_token(self, token: Token) -> Self {
        Self { token, ..self }
    }

    pub fn raised_by(self, guard: &str) -> Self {
        Self { guard: Some(guard.to_owned()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// An error, or one that only a guard's mode let through.
    pub fn would_deny(&self) -> bool {
        self.is_error() || self.waiver == Some(Waiver::Mode)
    }

    /// The message under its title.
    pub fn cause(&self) -> String {
        self.cause_in_parts().collect()
    }

    /// All that it says.
    pub fn text(&self) -> String {
        self.cause_in_parts().chain(self.asides_in_parts()).collect()
    }

    fn cause_in_parts(&self) -> impl Iterator<Item = &str> {
        self.title.iter().flat_map(|title| [title, ": "]).chain([self.message.as_str()])
    }

    fn asides_in_parts(&self) -> impl Iterator<Item = &str> {
        self.asides.iter().flat_map(|aside| [" (", aside, ")"])
    }

    pub fn doubt(&mut self, doubt: Option<Doubt>) {
        if let Some(doubt) = doubt {
            self.excuse(&doubt.to_string());
        }
    }

    /// Turns an error into a warning that says why the write is legitimate.
    pub fn excuse(&mut self, reason: &str) {
        self.waive(Waiver::Rule, reason);
    }

    pub fn waive(&mut self, waiver: Waiver, reason: &str) {
        if self.is_error() {
            self.severity = Severity::Warning;
            self.waiver = Some(waiver);
            self.asides.push(format!("allowed: {reason}"));
        }
    }
}

/// The one line that goes on the wire: `[code] field: message`.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] ", self.code)?;
        if let Some(field) = &self.field {
            write!(f, "{field}: ")?;
        }
        self.cause_in_parts().chain(self.asides_in_parts()).try_for_each(|part| f.write_str(&one_line(part)))
    }
}

/// What one guard has to say about one change.
#[derive(Debug, Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    /// Other objects' override annotations that count too, such as an owner's.
    pub owner_overrides: Option<String>,
    /// They are about a file that holds no object, and those overrides are from its comments.
    pub is_in_plain_file: bool,
    /// They are about a version that a Helm release may have set, and that was judged there.
    pub follows_release: bool,
}

impl Findings {
    pub fn has_error(&self) -> bool {
        self.list.iter().any(Finding::is_error)
    }

    /// Past the limit, one finding stands for the rest. Its size counts their errors, for the ratchet.
    pub fn push(&mut self, finding: Finding) {
        if self.list.len() < MAX_FINDINGS {
            return self.list.push(finding);
        }
        if self.list.len() == MAX_FINDINGS {
            let message = format!("there are more than {MAX_FINDINGS} findings; mend these, and the rest will show");
            let rest = Finding::new(Severity::Note, Code::FindingsCut, message);
            self.list.push(Finding { field: finding.field.clone(), ..rest });
        }
        if let Some(rest) = self.list.last_mut() {
            rest.severity = rest.severity.max(finding.severity);
            rest.size += u64::from(finding.is_error());
        }
    }
}

impl From<Finding> for Findings {
    fn from(finding: Finding) -> Self {
        Self { list: vec![finding], ..Self::default() }
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }
}
