//! The leader's work on pods that have volumes.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use itertools::Itertools;

use super::{RETRY, Reconciler};
use crate::guards::topology::Placement;
use crate::placement::member::Member;
use crate::placement::writer::WRITES;

/// At a pod that has no node, and a claim that is not bound.
const LOOK_AGAIN: Duration = Duration::from_secs(30);

impl Reconciler<'_> {
    /// Adds to each gated pod where its volumes are. One of which that is not known is dealt with here, and left out.
    pub(super) async fn with_volumes(&mut self, pods: Vec<Arc<Member>>) -> Vec<Arc<Member>> {
        let claims_of = |pod: &Member| pod.gate.as_ref().map(|_| pod.claims.clone()).unwrap_or_default();
        let mut by_claims = pods.into_iter().into_group_map_by(|pod| claims_of(pod));
        let mut known = by_claims.remove(&Vec::new()).unwrap_or_default();
        if by_claims.is_empty() {
            return known;
        }
        // The first pod to get a node decides where a new volume is made, so only one that shares it goes ahead.
        let ahead = self.writer.roster.of(&self.key).into_iter().filter(|pod| pod.gate.is_none());
        let mut spoken_for: HashSet<_> = ahead.flat_map(|pod| pod.claims.clone()).collect();
        let (volumes, namespace) = (&self.writer.volumes, &self.key.namespace);
        let reads =
            by_claims.into_iter().map(|(claims, pods)| async move { (volumes.reach(namespace, &claims).await, pods) });
        let reaches: Vec<_> = stream::iter(Vec::from_iter(reads)).buffer_unordered(WRITES).collect().await;
        let each = reaches.iter().flat_map(|(reach, pods)| pods.iter().map(move |pod| (pod, reach))).collect_vec();
        for (pod, reach) in each {
            let why = match reach {
                Ok(reach) if reach.new_claims.iter().all(|claim| spoken_for.insert(claim.clone())) => {
                    known.push(pod.confined_to(reach.clone()).into());
                    continue;
                }
                Ok(_) => "it shares a claim that is not bound yet",
                Err(why) => why,
            };
            self.retry_or_release(std::slice::from_ref(pod), why).await;
        }
        known
    }

    /// A volume that was made on a group's tainted node is out of reach for a pod that has since come without that
    /// group, as after a change of the rules or while skewgate was down.
    pub(super) async fn tolerate_for_volumes(&mut self, placement: &Placement, pod: &Member) {
        let tainted = placement.groups.iter().filter(|group| !group.tolerations.is_empty()).collect_vec();
        let is_in_question = pod.is_unschedulable && !pod.claims.is_empty() && !tainted.is_empty();
        if !is_in_question || self.memory.tolerating.contains(&pod.uid) || !(self.is_leading)() {
            return;
        }
        let Ok(reach) = self.writer.volumes.reach(&self.key.namespace, &pod.claims).await else {
            return self.come_back(LOOK_AGAIN);
        };
        let wanted = tainted.into_iter().filter(|group| reach.is_within(group)).flat_map(|it| it.tolerations.clone());
        let written = match pod.tolerating(&wanted.collect_vec()) {
            Some(patch) => self.writer.patch(pod, &patch).await.map(|written| written.is_some()),
            None => Ok(true),
        };
        if written.unwrap_or_else(|error| error.is_refusal()) {
            self.memory.tolerating.insert(pod.uid.clone());
        } else {
            self.come_back(RETRY);
        }
    }
}
