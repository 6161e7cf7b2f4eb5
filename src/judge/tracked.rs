//! One version in one resource, whoever judges it.

use std::rc::Rc;

use itertools::Itertools;

use super::versions::PinChange;
use super::{Engine, Instance};
use crate::build::{RELEASE, TERRAFORM};
use crate::catalog::Scale;
use crate::facts::Facts;
use crate::finding::{ALLOW_COMMENT, Doubt, Finding};
use crate::guards::step::Move;
use crate::guards::version_change::version_or_tag_in;
use crate::object::{Change, FieldPath};
use crate::pins::Pin;
use crate::releases::{Known, NoExactVersion, Spelling, Wanted};
use crate::rules::{Image, Version};
use crate::source::Location;

#[derive(Clone)]
pub struct Tracked {
    pub instance: Rc<Instance>,
    subject: Subject,
}

#[derive(Clone, PartialEq)]
enum Subject {
    /// Its index among the instance's pins.
    Pin(usize),
    /// A field that a built-in guard judges.
    Field { guard: String, path: FieldPath },
}

impl Tracked {
    pub fn pin(instance: &Rc<Instance>, index: usize) -> Self {
        Self { instance: instance.clone(), subject: Subject::Pin(index) }
    }

    pub fn pins(instance: &Rc<Instance>) -> impl Iterator<Item = Self> {
        (0..instance.pins.len()).map(|index| Self::pin(instance, index))
    }

    /// The fields of an object that built-in guards judge.
    pub fn fields(instance: &Rc<Instance>, engine: &Engine) -> Vec<Self> {
        let (object, bindings) = (instance.object(), engine.bindings_for(instance.object()));
        let fields = bindings.flat_map(|it| it.watch.version_fields.iter().map(|path| (it.guard.name(), path)));
        let field = |(guard, path): (&str, &FieldPath)| Subject::Field { guard: guard.to_owned(), path: path.clone() };
        let subjects = fields.filter(|(_, path)| object.follow(path).exists()).unique().map(field);
        subjects.map(|subject| Self { instance: instance.clone(), subject }).collect()
    }

    /// The same field of another resource.
    pub fn in_other(&self, instance: Rc<Instance>) -> Self {
        Self { instance, subject: self.subject.clone() }
    }

    pub fn as_pin(&self) -> Option<&Pin> {
        if let Subject::Pin(index) = self.subject { self.instance.pins.get(index) } else { None }
    }

    /// The name of its guard.
    pub fn system(&self) -> &str {
        match &self.subject {
            Subject::Field { guard, .. } => guard,
            Subject::Pin(_) => self.as_pin().map_or("", |pin| pin.system.name()),
        }
    }

    pub fn field(&self) -> FieldPath {
        match &self.subject {
            Subject::Field { path, .. } => self.instance.object().locate(path),
            Subject::Pin(_) => self.as_pin().map(|pin| pin.written.at.field.clone()).unwrap_or_default(),
        }
    }

    pub fn version(&self) -> Option<Version> {
        let node = self.instance.object().follow(&self.field());
        self.as_pin().map_or_else(|| version_or_tag_in(node), Pin::lowest_version)
    }

    /// As it is written.
    pub fn text(&self) -> String {
        let node = self.instance.object().follow(&self.field());
        let text = self.as_pin().map(|pin| pin.written.text.clone()).or_else(|| Some(self.version()?.to_string()));
        text.or_else(|| node.read()).unwrap_or_else(|| node.describe())
    }

    pub fn releases(&self) -> Known<'_> {
        self.as_pin().map_or_else(|| Known::of_guard(self.system()), |pin| Known::of(&pin.system))
    }

    /// What would have to stand in its place, to make it another version.
    pub fn spell(&self, wanted: Wanted<'_>) -> Result<String, NoExactVersion> {
        let (text, pin) = (self.text(), self.as_pin());
        let scale = pin.map_or(&Scale::Own(None), |pin| &pin.scale);
        let whole = self.instance.object().follow(&self.field()).string();
        let of_field = || Some(Image::split(&whole)).filter(|it| it.tag.is_some()).map(|it| it.repository);
        let image = pin.map_or_else(of_field, |pin| pin.image.as_deref());
        self.releases().spell(Spelling { text: &text, scale, image }, wanted)
    }

    pub fn location(&self) -> Option<Location> {
        let inner = self.as_pin().map(|pin| pin.written.at.inner.clone()).unwrap_or_default();
        self.instance.document.locate(&self.field().join(&inner), &self.text())
    }

    /// Why what is written may not be what is deployed.
    pub fn doubt(&self) -> Option<Doubt> {
        let is_default = || self.location().is_some_and(|location| location.place.is_in_variable());
        (self.instance.resource.route.has_unseen_variables && is_default()).then_some(Doubt::UnseenVariables)
    }

    /// Its pin, with the field in which that is written. An override's token may rest on that field.
    pub fn as_written(&self) -> Option<Pin> {
        let mut pin = self.as_pin()?.clone();
        if let Some((field, _)) = self.location().and_then(|location| location.elsewhere) {
            pin.written.at.field = field;
        }
        Some(pin)
    }

    /// The webhook sees no comment, so an object's override has to be an annotation. But it sees no file of values either.
    pub fn comments(&self) -> Option<String> {
        let entries = || self.location().iter().flat_map(|it| it.place.comments(ALLOW_COMMENT)).join(",");
        if self.instance.document.is_object() {
            return self.field().contains(&"valueFiles".into()).then(entries).filter(|it| !it.is_empty());
        }
        let [of_release, of_plan] =
            [RELEASE, TERRAFORM].map(|key| self.instance.object().at(key).get("overrides").string());
        Some(format!("{},{of_release},{of_plan}", entries()))
    }

    pub fn is_about(&self, finding: &Finding) -> bool {
        finding.guard.as_deref() == Some(self.system()) && finding.field == Some(self.field())
    }

    /// What its guard says of the step from `old` alone.
    pub fn step_from(&self, old: &Self, engine: &Engine) -> Vec<Finding> {
        if let Some((new, old_pin)) = self.as_written().zip(old.as_pin()) {
            return self.apply_policy(old, Move { old: Some(old_pin), new: &new, is_standing: false }.judge(), engine);
        }
        let change = Change::in_file(self.instance.object(), Some(old.instance.object()));
        let mut findings = Facts::with_nothing(|facts| engine.judge_object(&change, None, facts)).findings;
        findings.retain(|it| self.is_about(it) && (it.would_deny() || it.waiver.is_some()));
        findings
    }

    /// Takes findings about the step from `old` through the pipeline.
    pub fn apply_policy(&self, old: &Self, findings: Vec<Finding>, engine: &Engine) -> Vec<Finding> {
        let object = self.instance.object();
        let Some(new) = self.as_pin() else {
            let apply = |it: Finding| engine.apply_policy(it.raised_by(self.system()), Some(object), None);
            return findings.into_iter().filter_map(apply).collect();
        };
        let change = Change::in_file(object, Some(old.instance.object()));
        let own = PinChange {
            old: old.as_pin(),
            comments: self.comments(),
            doubt: self.doubt(),
            ..PinChange::new(change, new)
        };
        engine.apply_policy_to_pin(&own, findings)
    }
}
