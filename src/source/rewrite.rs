//! Replaces versions in files, and leaves every other byte as it is.

use std::fs;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use itertools::Itertools;
use tempfile::NamedTempFile;

use super::{Files, Place, Source};

/// Some bytes of a file's text, and what takes their place.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub place: Place,
    bytes: Range<usize>,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NotEditable {
    #[error("it is not in a file")]
    NoFile,
    #[error("a digest decides what runs, so a new tag would change nothing; update both")]
    Digest,
    #[error("SOPS has sealed its file, and an edit would break the seal")]
    Sealed,
    #[error("it is put together from parts, and no one of them makes the step")]
    Computed,
}

impl Replacement {
    /// `place` is the origin of the version `old`, and may hold only a part of it.
    pub fn new(place: Place, old: &str, new: &str) -> Result<Self, NotEditable> {
        let (Source { file, text, .. }, span) = (&*place.source, place.span());
        if file.is_stdin() || !file.path.is_file() {
            return Err(NotEditable::NoFile);
        } else if text.contains("ENC[AES256_GCM,") {
            return Err(NotEditable::Sealed);
        }
        let written = text.get(span.clone()).unwrap_or_default();
        let (old, new) = if written.contains(old) { Some((old, new)) } else { part_of(old, new, written) }
            .ok_or(NotEditable::Computed)?;
        let start = span.start + written.rfind(old).ok_or(NotEditable::Computed)?;
        let bytes = start..start + old.len();
        if text.get(bytes.end..).is_some_and(|rest| rest.starts_with('@')) {
            return Err(NotEditable::Digest);
        }
        let text = new.to_owned();
        Ok(Self { place, bytes, text })
    }
}

/// The part of `old` that is `written`, and the part of `new` in its place, if the rest stays the same.
fn part_of<'a>(old: &str, new: &'a str, written: &'a str) -> Option<(&'a str, &'a str)> {
    let part = Some(written.trim_matches(['"', '\''])).filter(|part| !part.is_empty())?;
    let with_start = |start: usize| new.strip_prefix(old.get(..start)?)?.strip_suffix(old.get(start + part.len()..)?);
    Some((part, old.match_indices(part).find_map(|(start, _)| with_start(start))?))
}

/// For each file, those that are in it, the last first. One line may be the origin of several versions.
fn by_file(replacements: &[Replacement]) -> Vec<Vec<&Replacement>> {
    let key = |it: &&Replacement| it.place.source.file.key.clone();
    let sorted = replacements.iter().sorted_by_key(|it| (key(it), std::cmp::Reverse(it.bytes.start)));
    let distinct =
        sorted.dedup_by(|later, earlier| key(later) == key(earlier) && earlier.bytes.end > later.bytes.start);
    distinct.chunk_by(key).into_iter().map(|(_, own)| own.collect()).collect()
}

fn rewritten(own: &[&Replacement]) -> Option<Source> {
    let source = &own.first()?.place.source;
    let mut text = source.text.clone();
    own.iter().for_each(|it| text.replace_range(it.bytes.clone(), &it.text));
    Some(Source::new(source.file.clone(), text))
}

impl<'a> Files<'a> {
    /// As they would be. Nothing is written.
    pub fn with(&'a self, replacements: &[Replacement]) -> Self {
        self.with_sources(by_file(replacements).iter().filter_map(|own| rewritten(own)))
    }
}

/// Writes all of the files, or none.
pub fn write_all(replacements: &[Replacement]) -> anyhow::Result<()> {
    let prepare = |own: &Vec<&Replacement>| {
        let wanted = rewritten(own)?;
        Some(
            stage(own, &wanted)
                .with_context(|| format!("cannot write {}, so no file was changed", wanted.file.brief())),
        )
    };
    let staged: Vec<_> = by_file(replacements).iter().filter_map(prepare).try_collect()?;
    let mut done: Vec<(PathBuf, NamedTempFile)> = Vec::new();
    for Staged { path, new, old } in staged {
        if let Err(failure) = new.persist(&path) {
            for (path, old) in done {
                old.persist(&path).with_context(|| format!("cannot put {} back as it was", path.display()))?;
            }
            return Err(failure.error).context(format!("cannot replace {}, so no file was changed", path.display()));
        }
        done.push((path, old));
    }
    Ok(())
}

/// A file's new bytes and its old ones, each beside it and ready to take its place.
struct Staged {
    path: PathBuf,
    new: NamedTempFile,
    old: NamedTempFile,
}

fn stage(own: &[&Replacement], wanted: &Source) -> anyhow::Result<Staged> {
    // A link stays one.
    let path = wanted.file.path.canonicalize()?;
    let (metadata, old) = (path.metadata()?, fs::read(&path)?);
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    let new = own.iter().try_fold(old.clone(), |bytes, it| spliced(bytes, it));
    let new = new.filter(|bytes| Source::new(wanted.file.clone(), bytes).text.lines().eq(wanted.text.lines()));
    let new = new.context("it has changed since it was read")?;
    let beside = |bytes: &[u8]| {
        let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        file.write_all(bytes)?;
        file.as_file().set_permissions(metadata.permissions())?;
        anyhow::Ok(file)
    };
    Ok(Staged { new: beside(&new)?, old: beside(&old)?, path })
}

/// Line ends and the encoding move a version, but leave it the same occurrence of its text.
fn spliced(mut bytes: Vec<u8>, Replacement { place, bytes: span, text }: &Replacement) -> Option<Vec<u8>> {
    let encoding = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let encode = |text: &str| match encoding {
        Some(it) if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some(it) if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    let (read, old) = (place.source.text.as_bytes(), place.source.text.get(span.clone())?);
    let starts = |all: &[u8], part: &[u8]| all.windows(part.len().max(1)).positions(|it| it == part).collect_vec();
    let occurrence = starts(read, old.as_bytes()).iter().position(|start| *start == span.start)?;
    let (old, unit) = (encode(old), encode("0").len());
    let start = starts(&bytes, &old).into_iter().filter(|start| start % unit == 0).nth(occurrence)?;
    bytes.splice(start..start + old.len(), encode(text));
    Some(bytes)
}
