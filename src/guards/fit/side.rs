//! One side of a fit, as a change leaves it and as it was.

use std::sync::Arc;

use crate::catalog::{Precision, System};
use crate::finding::Doubt;
use crate::pins::{Basis, Pin};
use crate::rules::Version;

#[derive(Clone)]
pub struct FitSide {
    /// `None` for the API server.
    pub pin: Option<Arc<Pin>>,
    pub version: Version,
    /// `None` if it is new, or its old version cannot be read.
    pub before: Option<Version>,
    pub text_before: String,
    /// Where it is, for messages.
    pub place: String,
    /// Why it is no ground for a denial.
    pub doubt: Option<Doubt>,
}

impl FitSide {
    /// `None` for a pin that stands for no installation, or names no version.
    pub fn of(pin: &Pin, old: Option<&Pin>, place: String) -> Option<Self> {
        let reading = pin.read().ok().filter(|_| !is_bystander(pin))?;
        let (version, before) = (reading.version, old.and_then(Pin::version));
        let is_down = before.as_ref().is_some_and(|before| version.compare(before).is_lt());
        let runs = old.and_then(|old| old.status.running.as_ref()).is_some_and(|runs| runs.series == version.series);
        let doubts = [
            (is_down && runs, Doubt::AlreadyRuns),
            (old.is_some_and(|old| is_down && old.may_return_to(&version)), Doubt::Unhealthy),
            (old.is_some() && before.is_none(), Doubt::OldUnreadable),
            (pin.is_remote, Doubt::OtherCluster),
            (pin.is_ignored(), Doubt::Ignored),
            (pin.is_from_comment(), Doubt::OnlyComment),
            (pin.basis == Basis::ChartOrHiddenTag, Doubt::HiddenValues),
            (pin.basis == Basis::Minimum || reading.precision == Precision::AnyMinor, Doubt::LaterMayRun),
        ];
        let text_before = old.filter(|_| before.is_some()).map(|old| old.written.text.clone()).unwrap_or_default();
        let doubt = Doubt::first_of(doubts);
        Some(Self { pin: Some(pin.clone().into()), version, before, text_before, place, doubt })
    }

    pub fn of_api_server(version: Version, place: &str) -> Self {
        let before = Some(version.clone());
        Self { pin: None, before, version, text_before: String::new(), place: place.to_owned(), doubt: None }
    }

    pub fn system(&self) -> Option<&System> {
        self.pin.as_ref().map(|pin| &*pin.system)
    }

    pub fn title(&self) -> String {
        System::title_in_fit(self.system())
    }

    pub fn is_changed(&self) -> bool {
        self.before.as_ref().is_none_or(|before| before.numbers() != self.version.numbers())
    }

    pub fn changes_series(&self) -> bool {
        self.before.as_ref().is_none_or(|before| before.series != self.version.series)
    }

    pub fn doubted(&self, doubt: Option<Doubt>) -> Self {
        Self { doubt: self.doubt.or(doubt), ..self.clone() }
    }
}

fn is_bystander(pin: &Pin) -> bool {
    pin.doubt.is_some() || pin.exemptions().any(|(exemption, _)| exemption.is_bystander)
}
