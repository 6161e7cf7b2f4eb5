//! Reads the files of a listing, and decides what becomes of those that cannot be read.

use std::path::PathBuf;

use rayon::prelude::*;

use super::allowance::Allowance;
use super::text::Role;
use super::{File, Listing, LoadError, Loaded, Source, Unreadable, roles, template};
use crate::finding::{Code, Finding, Severity};

pub(super) const TEMPLATE: &str = "this file is a template, and was passed over; use --render to judge what it gives";

/// A file that cannot be read in full.
pub(super) struct Broken {
    /// Its [`File::key`]. A folder has an empty one.
    pub key: PathBuf,
    /// Its first fault.
    pub cause: Unreadable,
    /// It was found in a folder, and is not meant to be read before it is rendered.
    pub is_template: bool,
    /// The documents in it that are sound.
    rest: Loaded,
}

impl Broken {
    fn unopened(key: PathBuf, cause: Unreadable) -> Self {
        Self { key, cause, is_template: false, rest: Loaded::default() }
    }

    fn is_in_folder(&self) -> bool {
        self.cause.place.as_ref().is_some_and(|place| place.source.file.is_in_folder)
    }
}

impl Listing {
    /// Every file has to be readable, as for a command that prints objects to be applied.
    pub fn load(self) -> Result<Loaded, LoadError> {
        let (mut loaded, broken) = self.load_what_can_be();
        broken.into_iter().for_each(|file| loaded.add_broken(file));
        loaded.complete()
    }

    /// A template is passed over with a note. Any other fault is left in [`Loaded::unreadable`].
    pub fn load_without_templates(self) -> Loaded {
        let (mut loaded, broken) = self.load_what_can_be();
        for file in broken {
            if file.is_template {
                loaded.pass_over(file, TEMPLATE.to_owned());
            } else {
                loaded.add_broken(file);
            }
        }
        loaded
    }

    /// Any file in a folder that cannot be read is passed over with a note, as a whole repository often has one.
    pub fn load_leniently(self) -> Loaded {
        let (mut loaded, broken) = self.load_what_can_be();
        for file in broken {
            if file.is_in_folder() {
                let message = format!("this file cannot be read, and was passed over: {}", file.cause.message);
                loaded.pass_over(file, message);
            } else {
                loaded.add_broken(file);
            }
        }
        loaded
    }

    pub(super) fn load_what_can_be(self) -> (Loaded, Vec<Broken>) {
        let Self { files, links, unreadable } = self;
        let roles = roles::of(&files);
        let allowance = Allowance::default();
        let read = |(file, role): (File, Role)| read_file(file, role, &allowance);
        // The server should not keep a pool of threads for a few policy files.
        let results: Vec<_> = match files.len() {
            ..64 => files.into_iter().zip(roles).map(read).collect(),
            _ => files.into_par_iter().zip(roles).map(read).collect(),
        };
        let mut loaded = Loaded::nothing_but(links);
        let mut broken = Vec::from_iter(unreadable.into_iter().map(|cause| Broken::unopened(PathBuf::new(), cause)));
        for result in results {
            match result {
                Ok(more) => loaded.append(more),
                Err(file) => broken.push(*file),
            }
        }
        (loaded, broken)
    }
}

impl Loaded {
    pub(super) fn add_broken(&mut self, file: Broken) {
        self.append(file.rest);
        self.unreadable.push(file.cause);
    }

    /// Adds a template that was a manifest in the base. A forgotten pair of quotes can do that, so its sound
    /// documents are still judged.
    pub(super) fn add_former_manifest(&mut self, file: Broken) {
        let message = format!(
            "this manifest has become a template, so a part of it was passed over; \
             mend it, or use --render to judge what it gives: {}",
            file.cause.message
        );
        self.append(file.rest);
        self.add_unchecked(file.cause, Severity::Warning, message);
    }

    pub(super) fn pass_over(&mut self, file: Broken, message: String) {
        self.add_unchecked(file.cause, Severity::Note, message);
    }

    fn add_unchecked(&mut self, cause: Unreadable, severity: Severity, message: String) {
        let finding = Finding::new(severity, Code::NotChecked, None, message);
        self.remarks.extend(cause.place.map(|place| (finding, place)));
        self.passed_over += 1;
    }
}

fn read_file(file: File, role: Role, allowance: &Allowance) -> Result<Loaded, Box<Broken>> {
    if role == Role::Template {
        return Ok(Loaded::nothing_but(1));
    }
    let key = file.key.clone();
    let bytes = file.read().map_err(|cause| Broken::unopened(key.clone(), cause))?;
    let mut rest = Loaded::read_within(Source::new(file, bytes).in_role(role), allowance);
    let Some(cause) = rest.unreadable.pop() else { return Ok(rest) };
    let is_template = cause.place.as_ref().is_some_and(|place| is_template(&place.source));
    Err(Box::new(Broken { key, cause, is_template, rest }))
}

/// Whether its first fault goes away with its actions. A file that was named has to be a manifest.
fn is_template(source: &Source) -> bool {
    if !source.file.is_in_folder {
        return false;
    }
    let Some(plain) = template::without_actions(&source.text) else { return false };
    // Each text is read afresh, since the first reading may have failed on a limit that all files share.
    let first_fault = |text: &str| {
        let source = Source::new(source.file.clone(), text).in_role(source.role);
        Loaded::default().add_documents(&source.into(), &Allowance::default()).err()
    };
    first_fault(&source.text).is_some_and(|fault| Some(fault) != first_fault(&plain))
}
