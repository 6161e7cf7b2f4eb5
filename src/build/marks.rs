//! The versions that a `skewgate: system=` comment marks, in any file.

use std::sync::Arc;

use super::SecretLines;
use super::builder::{Builder, Problem};
use crate::source::lines::SYSTEM_MARK;
use crate::source::{Document, Value, lines};
use crate::text::quoted;

/// A comment that can have no effect is reported, since nobody would otherwise notice.
pub fn documents(builder: &mut Builder<'_>, secrets: &SecretLines) -> Vec<Arc<Document>> {
    let (files, mut documents) = (builder.files, Vec::new());
    let is_secret = |code: &Value| code.place().is_some_and(|place| secrets.contains(&place));
    for source in files.listed.values().map(|it| &it.source).filter(|it| it.text.contains(SYSTEM_MARK)) {
        let text = Value::of_file(source);
        for lines::Mark { comment, code } in lines::marks(&source.text, SYSTEM_MARK) {
            let (name, code) = (comment.split([' ', '\t', ',']).next().unwrap_or_default(), text.slice(code));
            let cause = if is_secret(&code) {
                "a Secret's data is never read; keep the version elsewhere".to_owned()
            } else if builder.catalog.named(name).is_none() {
                format!("no system is named {}; `skewgate explain systems` lists them", quoted(name))
            } else if builder.catalog.version_in(code.str()).is_none() {
                "this line has no version; put the comment on the version's line, or just above it".to_owned()
            } else {
                continue;
            };
            let Some(mut place) = code.place() else { continue };
            place.may_be_secret |= is_secret(&code);
            let message = format!("the comment that names a system has no effect: {cause}");
            builder.add(Problem { message, place, is_failure: true });
        }
        let version_in = |code: &Value| builder.catalog.version_in(code.str()).filter(|_| !is_secret(code));
        documents.extend(Document::of_lines(source, SYSTEM_MARK, version_in));
    }
    documents
}
