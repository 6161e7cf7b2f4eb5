//! Picks the guards for a change, and turns what they find into a verdict.
//!
//! Both doors call this, so a file gets the verdict that the cluster will give.

mod overrides;
mod ratchet;

use std::collections::HashMap;
use std::sync::Arc;

use crate::guards::deployments::{self, DEPLOYMENT, Mutation, Stamping};
use crate::guards::version_change::step_token;
use crate::guards::{self, Guard, Watch};
use crate::model::{Change, Code, Facts, Failure, Finding, Findings, Query, Severity, Stop};

#[derive(Debug, Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    /// Whether any guard watches this kind of object.
    pub is_guarded: bool,
}

impl Verdict {
    pub fn is_allowed(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }
}

/// One guard's watch on one resource.
pub struct Post {
    pub guard: Arc<dyn Guard>,
    pub watch: Watch,
}

pub struct Engine {
    /// By kind, so that a review pays only for its own guards.
    posts: HashMap<String, Vec<Post>>,
}

impl Engine {
    pub fn new() -> Self {
        let mut posts: HashMap<String, Vec<Post>> = HashMap::new();
        for guard in guards::built_in().into_iter().map(Arc::<dyn Guard>::from) {
            for watch in guard.watches() {
                posts
                    .entry(watch.resource.kind.kind.to_string())
                    .or_default()
                    .push(Post { guard: guard.clone(), watch });
            }
        }
        Self { posts }
    }

    /// In no particular order.
    pub fn posts(&self) -> impl Iterator<Item = &Post> {
        self.posts.values().flatten()
    }

    /// Judges a change, or names a fact that it needs first.
    pub fn validate(&self, change: &Change<'_>, facts: &Facts) -> Result<Verdict, Box<Query>> {
        let object = change.object;
        let mut verdict = Verdict::default();
        for post in
            self.posts.get(object.kind()).into_iter().flatten().filter(|post| object.is_a(&post.watch.resource.kind))
        {
            if post.watch.api_versions.contains(&object.version()) {
                verdict.is_guarded = true;
                verdict.findings.extend(post.judge(change, facts)?);
            } else {
                let message = format!(
                    "the {} guard knows only {}, so this was not checked",
                    post.guard.name(),
                    post.watch.api_versions.join(" and ")
                );
                verdict.findings.push(Finding::not_checked("apiVersion", message).raised_by(post.guard.name()));
            }
        }
        Ok(verdict)
    }

    pub fn mutate(&self, change: &Change<'_>, stamping: Stamping) -> Mutation {
        if !change.object.is_a(&DEPLOYMENT.kind) {
            return Mutation::default();
        }
        let Mutation { patch, findings } = deployments::mutate(change, stamping);
        Mutation { patch, findings: findings.into_iter().map(|finding| finding.raised_by(deployments::NAME)).collect() }
    }
}

impl Post {
    fn judge(&self, change: &Change<'_>, facts: &Facts) -> Result<Vec<Finding>, Box<Query>> {
        if !self.guard.concerns(change, &self.watch) {
            return Ok(Vec::new());
        }
        let mut found = self.run(change, facts)?;
        if let Some(baseline) = change.baseline().filter(|_| found.list.iter().any(Finding::is_error)) {
            ratchet::apply(&mut found.list, &self.run(&baseline, facts)?.list);
        }
        overrides::apply(&mut found, change.object);
        Ok(found.list.into_iter().map(|finding| finding.raised_by(self.guard.name())).collect())
    }

    fn run(&self, change: &Change<'_>, facts: &Facts) -> Result<Findings, Box<Query>> {
        let mut found = Findings::default();
        match self.guard.validate(change, facts, &mut found) {
            Ok(()) => {}
            Err(Stop::Needs(query)) => return Err(query),
            Err(Stop::Unknown(finding)) => {
                found.push(Finding { field: self.watch.fields().next().map(Into::into), ..*finding })
            }
            Err(Stop::Failed(failure)) => found.push(self.lookup_failed(change, &failure)),
        }
        Ok(found)
    }

    /// A version change that could not be checked is refused. Any other write passes.
    fn lookup_failed(&self, change: &Change<'_>, failure: &Failure) -> Finding {
        match self.watch.version_fields.iter().find(|path| change.old.is_some() && change.alters(path)) {
            Some(path) => {
                Finding::error(Code::LookupFailed, path.as_str(), format!("the change cannot be checked: {failure}"))
                    .with_token(step_token(change.old_at(path), change.object.at(path)))
            }
            None => {
                let field = self.watch.fields().next().map(Into::into);
                Finding::new(
                    Severity::Warning,
                    Code::LookupFailed,
                    field,
                    format!("the write was not checked: {failure}"),
                )
            }
        }
    }
}
