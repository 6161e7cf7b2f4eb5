//! One side of a fit, as a change leaves it and as it was.

use crate::catalog::{Precision, System};
use crate::pins::{Pin, Source};
use crate::rules::version::Version;

#[derive(Clone)]
pub struct Party<'a> {
    /// `None` for the API server.
    pub pin: Option<&'a Pin>,
    pub version: Version,
    /// `None` if it is new, or its old version cannot be read.
    pub before: Option<Version>,
    pub text_before: &'a str,
    /// Where it is, for messages.
    pub place: String,
    /// Why it is no ground for a denial.
    pub doubt: Option<&'static str>,
}

impl<'a> Party<'a> {
    /// `None` for a pin that stands for no installation, or names no version.
    pub fn of(pin: &'a Pin, old: Option<&'a Pin>, place: String) -> Option<Self> {
        let reading = pin.read().ok().filter(|_| !is_bystander(pin))?;
        let (version, before) = (reading.version, old.and_then(Pin::version));
        let is_down = before.as_ref().is_some_and(|before| version.compare(before).is_lt());
        let runs = old.and_then(|old| old.status.running.as_ref()).is_some_and(|runs| runs.series == version.series);
        let doubts = [
            (is_down && runs, "this is the version that runs"),
            (old.is_some_and(|old| is_down && old.may_return_to(&version)), "it is not healthy, so it may go back"),
            (old.is_some() && before.is_none(), "the old version cannot be read, and may have fitted no better"),
            (pin.is_remote, "the two may be in different clusters"),
            (pin.is_hearsay(), "only a comment says what that version is of"),
            (pin.source == Source::ChartOrHiddenTag, "values that cannot be seen here may pin the image"),
            (pin.source == Source::Minimum || reading.precision == Precision::AnyMinor, "a later version may run"),
        ];
        let text_before = old.filter(|_| before.is_some()).map_or("", |old| &old.written.text);
        let doubt = doubts.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt));
        Some(Self { pin: Some(pin), version, before, text_before, place, doubt })
    }

    pub fn of_api_server(version: Version, place: &str) -> Self {
        Self {
            pin: None,
            before: Some(version.clone()),
            version,
            text_before: "",
            place: place.to_owned(),
            doubt: None,
        }
    }

    pub fn system(&self) -> Option<&'a System> {
        self.pin.map(|pin| &*pin.system)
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

    pub fn doubted(&self, doubt: Option<&'static str>) -> Self {
        Self { doubt: self.doubt.or(doubt), ..self.clone() }
    }
}

fn is_bystander(pin: &Pin) -> bool {
    pin.doubt.is_some() || pin.exemptions().any(|(exemption, _)| exemption.is_bystander)
}
