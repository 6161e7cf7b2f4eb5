//! What one file holds.

use std::sync::{Arc, OnceLock};

use super::allowance::Allowance;
use super::listing::{is_go_template, is_manifest};
use super::sections::Section;
use super::tree::MAX_REMARKS;
use super::{
    Document, DocumentKind, Fault, File, Place, Source, Unreadable, Value, hcl, lines, objects, sections, sops,
    template,
};
use crate::finding::{Code, Finding, Severity};
use crate::object::Object;

/// A file is read no further than this many broken documents, since each may cost as much as a limit allows.
const MAX_FAULTS: usize = 10;

#[derive(Debug)]
pub struct Contents {
    pub source: Arc<Source>,
    /// Those that are sound.
    pub documents: Vec<Arc<Document>>,
    /// About what kubectl would drop without a word.
    pub remarks: Vec<(Finding, Place)>,
    /// How many documents are not Kubernetes objects, or are encrypted.
    pub passed_over: usize,
    /// The first, if the file is meant for Kubernetes.
    pub fault: Option<Unreadable>,
    /// `None` unless its name says that it is HCL. Such a file holds no object.
    pub hcl: Option<Result<hcl::Body, Unreadable>>,
}

impl Contents {
    pub(super) fn read(file: File, allowance: &Allowance) -> Self {
        match file.read() {
            Ok(bytes) => Self::within(Source::new(file, bytes), allowance),
            Err(cause) => Self { fault: Some(Unreadable::new(cause, None)), ..Self::empty(Source::new(file, "")) },
        }
    }

    pub fn of(source: Source) -> Self {
        Self::within(source, &Allowance::default())
    }

    fn empty(source: Source) -> Self {
        Self {
            source: source.into(),
            documents: Vec::new(),
            remarks: Vec::new(),
            passed_over: 0,
            fault: None,
            hcl: None,
        }
    }

    /// What is no manifest, or cannot be parsed, is still read for the versions that Renovate's comments mark.
    fn within(source: Source, allowance: &Allowance) -> Self {
        let Source { file, text, .. } = &source;
        if lines::is_terraform_plan(text) {
            return Self::of_plan(file.clone());
        }
        let has_marks = lines::has_marks(text);
        let may_be_text = !is_manifest(&file.path) && (file.is_in_folder || has_marks || is_go_template(&file.path));
        let mut contents = if hcl::is_hcl(&file.path) { Self::of_hcl(source) } else { Self::parsed(source, allowance) };
        if may_be_text && (contents.fault.is_some() || contents.objects().next().is_none()) {
            contents = Self { documents: Vec::new(), remarks: Vec::new(), passed_over: 0, fault: None, ..contents };
        }
        if has_marks && contents.documents.is_empty() {
            let version_in = |code: &Value| lines::version_in(code.str());
            contents.documents.extend(Document::of_lines(&contents.source, lines::RENOVATE_MARK, version_in));
        }
        contents
    }

    fn of_hcl(source: Source) -> Self {
        let contents = Self::empty(source);
        Self { hcl: Some(hcl::parse(&contents.source)), ..contents }
    }

    /// Its text is dropped, so that no message can show a line of it.
    fn of_plan(file: File) -> Self {
        let contents = Self::empty(Source::new(file, ""));
        let message = "this file is a Terraform plan or state, and was passed over; a plan is judged with --tf-plan";
        let note = (Finding::new(Severity::Note, Code::NotChecked, message), Place::new(&contents.source, 0..0));
        Self { remarks: vec![note], passed_over: 1, ..contents }
    }

    fn parsed(source: Source, allowance: &Allowance) -> Self {
        let mut contents = Self::empty(source);
        let Err(Fault { span, message }) = contents.add_sections(allowance) else { return contents };
        let (file, place) = (&contents.source.file, Place::outside_objects(&contents.source, span));
        if contents.may_be_other() && !objects::text_looks_like_one(&contents.source.text) {
            let message = format!("this file cannot be read, so no version in it was checked: {message}");
            let note = (Finding::new(Severity::Note, Code::NotChecked, message), place);
            let remarks = Vec::from_iter(file.is_known_by_name().then_some(note));
            return Self { documents: Vec::new(), remarks, passed_over: 1, ..contents };
        }
        Self { fault: Some(Unreadable::new(message, Some(place))), ..contents }
    }

    /// Its first document, whatever that is. An empty file has null.
    pub fn value(&self) -> Result<Value, String> {
        match self.documents.first().filter(|it| !it.is_of_lines()) {
            Some(document) => Ok(document.value().clone()),
            None => Ok(Value::of_file(&self.source).parse()?.into_iter().next().unwrap_or_default()),
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.documents.iter().filter(|it| it.is_object())
    }

    /// Whether it is no fault for this file to hold something other than objects.
    fn may_be_other(&self) -> bool {
        self.source.file.is_in_folder || self.source.file.is_known_by_name()
    }

    /// Whether its first fault goes away with its actions. A file that was named has to be a manifest.
    pub fn is_template(&self) -> bool {
        let Source { file, text, .. } = &*self.source;
        let Some(plain) = template::without_actions(text).filter(|_| file.is_in_folder) else { return false };
        // Each text is read afresh, since the first reading may have failed on a limit that all files share.
        let first_fault = |text| Self::empty(Source::new(file.clone(), text)).add_sections(&Allowance::default()).err();
        first_fault(text).is_some_and(|fault| Some(fault) != first_fault(&plain))
    }

    /// Adds those that are sound, and gives the first fault.
    fn add_sections(&mut self, allowance: &Allowance) -> Result<(), Fault> {
        let sections = sections::split(&self.source.text)?;
        let faults = sections.iter().filter_map(|section| self.add_section(section, allowance).err());
        Vec::from_iter(faults.take(MAX_FAULTS)).into_iter().next().map_or(Ok(()), Err)
    }

    fn add_section(&mut self, section: &Section, allowance: &Allowance) -> Result<(), Fault> {
        let (source, mut dropped) = (self.source.clone(), Vec::new());
        let mut tree = section.parse(&source.text, &mut dropped)?;
        let (kind, objects) = if tree.is_null() {
            (DocumentKind::Object, Vec::new())
        } else if sops::is_encrypted(&tree) {
            sops::drop_ciphertext(&mut tree);
            (DocumentKind::Encrypted, objects::in_document(&tree).unwrap_or_default())
        } else if source.file.is_kustomization() || (self.may_be_other() && !objects::looks_like_one(&tree)) {
            // JSON files in a repository are mostly large data.
            let is_kept = !source.file.name().ends_with(".json") || source.file.is_known_by_name();
            let mapping = is_kept.then(|| Object::of_mapping(&tree)).flatten();
            (DocumentKind::Other, Vec::from_iter(mapping.map(|it| (None, it))))
        } else {
            (DocumentKind::Object, objects::in_document(&tree)?)
        };
        allowance.spend(section.bytes(), objects.iter().map(|(_, object)| object.node().json().len()).sum())?;
        let parsed = Arc::new(OnceLock::new());
        for (item, object) in objects {
            let mut document = Document::new(kind, object.into(), source.clone(), Some(section.clone()));
            (document.item, document.parsed) = (item, parsed.clone());
            self.documents.push(document.into());
        }
        if kind != DocumentKind::Object {
            self.passed_over += 1;
            return Ok(());
        }
        for (code, Fault { span, message }) in dropped.into_iter().take(MAX_REMARKS - self.remarks.len()) {
            let finding = Finding::new(Severity::Warning, code, message);
            self.remarks.push((finding, Place::outside_objects(&source, span)));
        }
        Ok(())
    }
}
