//! Keeps the engine in step with the policy files and the policies in the cluster.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::sync::mpsc;

use super::Gate;
use crate::cluster::{StoredPolicies, policy_watch};
use crate::engine::Engine;
use crate::policy::files::PolicyFiles;
use crate::policy::{Policy, Settings};

/// Files are read again and compared, which also sees a ConfigMap's symlink swap.
const FILE_POLL: Duration = Duration::from_secs(1);

pub async fn run(gate: Arc<Gate>, mut files: PolicyFiles, reports_status: bool) {
    let (sender, mut lists) = mpsc::channel(1);
    if let Some(client) = &gate.cluster {
        tokio::spawn(policy_watch::run(client.clone(), sender));
    }
    let mut poll = tokio::time::interval(FILE_POLL);
    let (mut stored, mut in_force) = (StoredPolicies::default(), files.policies.clone());
    let mut last_problem = None;

    loop {
        let has_listed = tokio::select! {
            Some(objects) = lists.recv() => {
                stored.replace(objects);
                true
            }
            _ = poll.tick() => {
                let problem = tokio::task::block_in_place(|| files.reload()).err().map(|error| error.summary());
                if problem.is_some() && problem != last_problem {
                    tracing::error!(problem, "the policy files are invalid, so the last good ones stay in force");
                }
                last_problem = problem;
                false
            }
        };
        // The files come last, so that one replaces a cluster policy of the same name.
        let current = || stored.in_force().chain(&files.policies);
        let has_changed = !current().eq(&in_force);
        if has_changed {
            in_force = current().cloned().collect();
            install(&gate, &in_force, &files.presets);
        }
        if has_listed {
            gate.has_policies.store(true, Ordering::Relaxed);
        }
        if let Some(client) = gate.cluster.as_ref().filter(|_| reports_status && (has_listed || has_changed)) {
            stored.report(client, &files.policies, &gate.engine.load_full().settings().conflicts).await;
        }
    }
}

fn install(gate: &Gate, policies: &[Policy], presets: &[String]) {
    match Settings::merge(policies, presets) {
        Ok(settings) => {
            log_conflicts(&settings);
            gate.engine.store(Arc::new(Engine::new(settings)));
            tracing::info!(policies = policies.len(), "policies loaded");
        }
        Err(error) => tracing::error!(%error, "the policies cannot be merged, so the last good ones stay in force"),
    }
}

pub fn log_conflicts(settings: &Settings) {
    for conflict in &settings.conflicts {
        tracing::warn!(%conflict, "policies conflict");
    }
}
