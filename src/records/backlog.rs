//! Notices that wait to be written. No I/O and no clock.
//!
//! Each namespace has a lane for each reason. The lanes take turns and share the room, so a flood in one
//! neither delays nor pushes out the others.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use k8s_openapi::jiff::Timestamp;

use super::Notice;

/// A lane takes no more than its share of this.
const ROOM: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub count: u32,
    pub last: Timestamp,
}

impl Tally {
    pub fn once() -> Self {
        Self { count: 1, last: Timestamp::now() }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { count: self.count.saturating_add(other.count), last: self.last.max(other.last) }
    }
}

pub type Waiting = (Arc<Notice>, Tally);
type Lane = IndexMap<Arc<Notice>, Tally>;

#[derive(Default)]
pub struct Backlog {
    lanes: IndexMap<(Option<String>, Cow<'static, str>), Lane>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    /// False if there is no room for it.
    pub fn add(&mut self, (notice, tally): Waiting) -> bool {
        let (key, lanes) = ((notice.subject.namespace.clone(), notice.reason.clone()), self.lanes.len());
        if lanes >= ROOM && !self.lanes.contains_key(&key) {
            return false;
        }
        let lane = self.lanes.entry(key).or_default();
        if let Some(known) = lane.get_mut(&notice) {
            *known = known.plus(tally);
        } else if lane.len() * lanes < ROOM {
            lane.insert(notice, tally);
        } else {
            return false;
        }
        true
    }

    /// The oldest of the lane whose turn it is.
    pub fn take_one(&mut self) -> Option<Waiting> {
        let (key, mut lane) = self.lanes.shift_remove_index(0)?;
        let oldest = lane.shift_remove_index(0);
        if !lane.is_empty() {
            self.lanes.insert(key, lane);
        }
        oldest
    }

    /// The namespace whose turn it is, and all that waits there.
    pub fn take_namespace(&mut self) -> Option<(Option<String>, Vec<Waiting>)> {
        let ((namespace, _), _) = self.lanes.first()?;
        let namespace = namespace.clone();
        let waiting = self.lanes.extract_if(.., |(own, _), _| *own == namespace).flat_map(|(_, lane)| lane).collect();
        Some((namespace, waiting))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::Subject;

    fn waiting(namespace: &str, reason: &'static str, name: usize) -> Waiting {
        let subject = Subject { namespace: Some(namespace.into()), name: name.to_string(), ..Subject::default() };
        (Notice::warning(subject, "Admit", reason, String::new()).into(), Tally::once())
    }

    #[test]
    fn a_flood_is_folded_and_bounded_and_keeps_no_other_notice_waiting() {
        let mut backlog = Backlog::default();
        let taken = (0..3 * ROOM).filter(|name| backlog.add(waiting("noisy", "Denied", name / 2))).count();
        assert_eq!(taken, 2 * ROOM);
        assert!(backlog.add(waiting("noisy", "Overridden", 0)) && backlog.add(waiting("quiet", "Denied", 0)));

        let turns = [(); 4].map(|()| backlog.take_one().unwrap());
        let turns = turns
            .map(|(it, tally)| format!("{} {} {}", it.subject.namespace.as_ref().unwrap(), it.reason, tally.count));
        assert_eq!(turns, ["noisy Denied 2", "noisy Overridden 1", "quiet Denied 1", "noisy Denied 2"]);
        assert_eq!(backlog.take_namespace().unwrap().1.len(), ROOM - 2);
        assert!(backlog.is_empty());
    }

    #[test]
    fn floods_in_ever_more_namespaces_are_bounded_too() {
        let mut backlog = Backlog::default();
        let mut flood = |namespace: usize| {
            (0..).take_while(|name| backlog.add(waiting(&namespace.to_string(), "Denied", *name))).count()
        };
        let taken: usize = (0..2 * ROOM).map(&mut flood).sum();
        assert!((ROOM..10 * ROOM).contains(&taken), "{taken}");
    }
}
