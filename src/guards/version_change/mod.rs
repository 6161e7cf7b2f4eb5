//! A version field being written: reading it, judging its step, and judging its skew.

mod clauses;
mod skew;
mod step;

pub use self::clauses::by_strength;
use crate::finding::{Code, Finding, Findings, Severity, Token};
use crate::guards::typed::wrong_type;
use crate::object::{Change, FieldPath, Node, Type};
use crate::rules::{Image, Version, Workers};
use crate::text::{brief, quoted};

/// The version in a field of a related object or of a status, if it can be read.
pub fn version_in(node: Node<'_>) -> Option<Version> {
    Version::parse(&node.str()?)
}

pub fn tag_of(image: &str) -> Option<Version> {
    Version::parse(Image::split(image).tag?)
}

/// In a field that holds a version or an image.
pub fn version_or_tag_in(node: Node<'_>) -> Option<Version> {
    version_in(node).or_else(|| tag_of(&node.str()?))
}

/// Ties an override to one edit of a field that holds a version or an image. Anything else is hashed.
pub fn step_token(old: Node<'_>, new: Node<'_>) -> Token {
    match version_or_tag_in(new) {
        Some(new) => Token::step(version_or_tag_in(old).as_ref(), &new),
        None => Token::Content(format!("{}..{}", old.describe(), new.describe())),
    }
}

pub fn unquoted(field: FieldPath, number: &str, language: &str) -> Finding {
    let message = format!("is the number {number}, and {language} drops a number's trailing zeros; quote the version");
    Finding::error(Code::VersionUnquoted, field, message).pinned_to(number)
}

/// `what` says what stands in the place of a version, and `old` is the one that stood there.
pub fn unreadable(field: FieldPath, what: &str, old: Option<&str>) -> Finding {
    let advice = old
        .map_or("write a version".to_owned(), |old| format!("keep {}, or write the version that is meant", brief(old)));
    Finding::warning(Code::VersionUnreadable, field, format!("{what}, so it was not checked; {advice}"))
}

pub fn no_version(field: FieldPath, text: &str, old: Option<&str>) -> Finding {
    unreadable(field, &format!("{} names no version that can be compared", quoted(text)), old).pinned_to(text)
}

type Parse<'a> = &'a dyn Fn(&str) -> Option<Version>;

pub struct VersionChange {
    pub field: FieldPath,
    pub new: Version,
    /// The old spec's version, if it can be read.
    pub old: Option<Version>,
    /// What runs, as far as a status or a related object shows.
    pub running: Vec<Version>,
    /// Whether `running` would show a newer version as soon as one started.
    pub sees_newest: bool,
    /// Workers that do not follow by themselves, so that a route has to move them.
    pub workers: Option<Workers>,
}

impl VersionChange {
    /// From nothing that is known.
    pub fn to(field: FieldPath, new: Version) -> Self {
        Self { field, new, old: None, running: Vec::new(), sees_newest: false, workers: None }
    }

    /// The version at a dotted path. `None` too if the write leaves it alone.
    pub fn at(change: &Change<'_>, path: &str, findings: &mut Findings) -> Option<Self> {
        let (new, old) = (change.object.at(path), change.old_at(path));
        (new != old || change.is_baseline).then(|| Self::read(path.into(), new, old, &Version::parse, findings))?
    }

    /// `None` if the field is absent or cannot be compared. Only absence goes unreported.
    pub fn read(
        field: FieldPath,
        new: Node<'_>,
        old: Node<'_>,
        parse: Parse<'_>,
        findings: &mut Findings,
    ) -> Option<Self> {
        let fault = match (new.kind(), new.str()) {
            (Type::Absent, _) => return None,
            (_, Some(text)) => match parse(&text) {
                Some(new) => return Some(Self { old: old.str().and_then(|old| parse(&old)), ..Self::to(field, new) }),
                None if new == old => return None,
                None => no_version(field.clone(), &text, old.str().filter(|it| parse(it).is_some()).as_deref()),
            },
            (Type::Number, None) => unquoted(field.clone(), &new.describe(), "YAML"),
            (_, None) => wrong_type(field.clone(), new, "a version in quotes"),
        };
        findings.push(fault.about_its_field());
        None
    }

    /// Whether only the spelling changes, such as the `v` or an image's registry.
    pub fn is_respelling(&self, change: &Change<'_>) -> bool {
        !change.is_baseline && self.old.as_ref().is_some_and(|old| old.is_same(&self.new))
    }

    /// An error whose override is tied to this very change.
    pub fn error(&self, code: Code, message: impl Into<String>) -> Finding {
        let token = Token::step(self.old.as_ref(), &self.new);
        Finding::error(code, self.field.clone(), message).about_its_field().with_token(token)
    }

    pub fn warning(&self, code: Code, message: impl Into<String>) -> Finding {
        Finding { severity: Severity::Warning, ..self.error(code, message) }
    }

    pub fn not_checked(&self, message: impl Into<String>) -> Finding {
        Finding::not_checked(self.field.clone(), message)
    }
}
