//! The namespaces in which no pod is gated, because a gate there could not be lifted. No I/O and no clock.
//!
//! Each replica keeps its own list. They agree, because they all watch the same pods.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::member::Member;

const FIRST_DELAY: Duration = Duration::from_secs(10);
const MAX_DELAY: Duration = Duration::from_secs(300);
/// A namespace that fails again within this time goes on doubling its delay. A policy may well pass the trial
/// write and still refuse to have a gate lifted.
const REMEMBERED_FOR: Duration = Duration::from_secs(3600);

/// By namespace.
#[derive(Default)]
pub struct Pauses(Mutex<HashMap<String, Pause>>);

struct Pause {
    /// The pod that was last seen stuck at its gate.
    cause: Arc<Member>,
    since: Instant,
    delay: Duration,
    next_trial: Instant,
    has_ended: bool,
}

impl Pause {
    fn back_off(&mut self) {
        self.delay = (self.delay * 2).min(MAX_DELAY);
    }
}

impl Pauses {
    pub fn is_paused(&self, namespace: &str) -> bool {
        self.since(namespace).is_some()
    }

    /// When the namespace's pause began, if it is paused.
    pub fn since(&self, namespace: &str) -> Option<Instant> {
        self.0.lock().get(namespace).filter(|pause| !pause.has_ended).map(|pause| pause.since)
    }

    pub fn count(&self) -> usize {
        self.0.lock().values().filter(|pause| !pause.has_ended).count()
    }

    /// Pauses the pod's namespace. The delay counts from the last time that a pod was seen stuck there.
    pub fn note_stuck(&self, pod: &Arc<Member>, now: Instant) {
        let namespace = &pod.topology.namespace;
        if !self.is_paused(namespace) {
            tracing::warn!(namespace, pod = pod.name, "a gate cannot be lifted, so gating pauses in its namespace");
        }
        let mut pauses = self.0.lock();
        let first = || Pause { cause: pod.clone(), since: now, delay: FIRST_DELAY, next_trial: now, has_ended: false };
        let pause = pauses.entry(namespace.clone()).or_insert_with(first);
        if pause.has_ended {
            pause.since = now;
            pause.back_off();
        }
        pause.cause = pod.clone();
        pause.next_trial = now + pause.delay;
        pause.has_ended = false;
    }

    /// Forgets each pause whose pod `is_lifted` after all, and each that ended long ago.
    pub fn forget(&self, is_lifted: impl Fn(&Member) -> bool, now: Instant) {
        let is_old = |pause: &Pause| pause.has_ended && now > pause.next_trial + REMEMBERED_FOR;
        self.0.lock().retain(|_, pause| !is_lifted(&pause.cause) && !is_old(pause));
    }

    /// The cause of each pause whose delay has passed.
    pub fn due_for_trial(&self, now: Instant) -> Vec<Arc<Member>> {
        let is_due = |pause: &&Pause| !pause.has_ended && pause.next_trial <= now;
        self.0.lock().values().filter(is_due).map(|pause| pause.cause.clone()).collect()
    }

    pub fn note_trial(&self, namespace: &str, has_worked: bool, now: Instant) {
        let mut pauses = self.0.lock();
        let Some(pause) = pauses.get_mut(namespace) else { return };
        if has_worked {
            tracing::info!(namespace, "gating resumes in a namespace");
            pause.has_ended = true;
        } else {
            pause.back_off();
            pause.next_trial = now + pause.delay;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Moves `now` on to the next trial, and gives the seconds that this took.
    fn await_trial(pauses: &Pauses, now: &mut Instant) -> u64 {
        let seconds = (0..1000).find(|it| !pauses.due_for_trial(*now + Duration::from_secs(*it)).is_empty()).unwrap();
        *now += Duration::from_secs(seconds);
        seconds
    }

    #[test]
    fn the_delay_doubles_with_each_failed_trial_and_each_relapse_until_it_is_forgotten() {
        let (pauses, pod, mut now) = (Pauses::default(), Arc::default(), Instant::now());
        pauses.note_stuck(&pod, now);
        for (delay, has_worked) in [(10, false), (20, true), (40, true), (80, false), (160, false), (300, false)] {
            pauses.note_stuck(&pod, now);
            assert_eq!(await_trial(&pauses, &mut now), delay);
            pauses.note_trial("", has_worked, now);
            assert_eq!(pauses.is_paused(""), !has_worked);
        }
        pauses.note_trial("", true, now);
        now += REMEMBERED_FOR * 2;
        pauses.forget(|_| false, now);
        pauses.note_stuck(&pod, now);
        assert_eq!(await_trial(&pauses, &mut now), 10);
    }

    #[test]
    fn a_pause_holds_for_one_namespace_and_ends_at_once_if_the_gate_is_lifted_after_all() {
        let (pauses, now) = (Pauses::default(), Instant::now());
        pauses.note_stuck(&Arc::default(), now);
        pauses.forget(|_| false, now + REMEMBERED_FOR * 2);
        assert!(pauses.is_paused("") && !pauses.is_paused("other"));
        pauses.forget(|_| true, now);
        assert_eq!(pauses.count(), 0);
    }
}
