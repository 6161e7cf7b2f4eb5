//! Puts each Topology together with its Deployment, and splits that.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, bail};

use super::nearness::ByPath;
use super::pairing::{files_of, group, if_alike};
use crate::finding::{Code, Finding, Findings};
use crate::guards::topology;
use crate::judge::{Engine, Verdict};
use crate::labels::TOPOLOGY_LABEL;
use crate::object::{DEPLOYMENT, FieldPath, GroupKind, Object};
use crate::policy::format::TOPOLOGY;
use crate::source::Document;
use crate::text::quoted;

/// The objects of one kind, by namespace and name.
pub struct Namesakes<'a>(HashMap<(Option<&'a str>, &'a str), ByPath<'a, &'a Document>>, &'a Engine);

impl<'a> Namesakes<'a> {
    pub fn among(engine: &'a Engine, manifests: &'a [Document], kind: &GroupKind) -> Self {
        let of_kind = manifests.iter().filter(|manifest| manifest.object.is_a(kind) && !manifest.is_patch());
        let groups = group(of_kind, |manifest| Some((manifest.object.namespace(), manifest.object.name()?)));
        let by_path = |copies: Vec<&'a Document>| copies.into_iter().map(|copy| (&*copy.source, copy)).collect();
        Self(groups.into_iter().map(|(name, copies)| (name, by_path(copies))).collect(), engine)
    }

    /// The one in the nearest file.
    pub fn of(&self, other: &'a Document) -> anyhow::Result<Option<&'a Document>> {
        let Some(copies) = other.object.name().and_then(|name| self.0.get(&(other.object.namespace(), name))) else {
            return Ok(None);
        };
        let nearest = Vec::from_iter(copies.nearest(&other.source).1.iter().map(|(_, copy)| *copy));
        if_alike(self.1, &nearest).map(Some).with_context(|| {
            format!("{} could go with the one in {}; pass one environment at a time", other.object, files_of(&nearest))
        })
    }
}

/// The manifests with each Topology's Deployment split, and a verdict on each of the originals.
/// A Topology with an error splits nothing, whatever a policy says of the error.
pub fn split(engine: &Engine, manifests: &[Document]) -> anyhow::Result<(Vec<Document>, Vec<Verdict>)> {
    let (topologies, deployments) =
        (Namesakes::among(engine, manifests, &TOPOLOGY.kind), Namesakes::among(engine, manifests, &DEPLOYMENT.kind));
    let already_split: HashSet<_> = (manifests.iter().map(|manifest| &manifest.object))
        .filter_map(|object| Some((object.namespace(), object.label(TOPOLOGY_LABEL)?)))
        .collect();

    let is_split = |topology: &&Document| !topology.object.at("spec.placement").is("Pods");
    let split_names: HashSet<_> = (manifests.iter().filter(|it| it.object.is_a(&TOPOLOGY.kind)).filter(is_split))
        .filter(|topology| matches!(deployments.of(topology), Ok(Some(_))))
        .filter_map(|it| Some((it.object.namespace(), it.object.name()?)))
        .collect();

    let (mut rendered, mut verdicts) = (Vec::new(), Vec::new());
    for manifest in manifests {
        if manifest.is_patch() {
            rendered.push(manifest.clone());
            verdicts.push(Verdict::default());
            continue;
        }
        let (object, mut findings) = (&*manifest.object, Findings::default());
        if object.is_a(&TOPOLOGY.kind) {
            let deployment = deployments.of(manifest)?.map(|deployment| &*deployment.object);
            topology::divide(object, deployment, &mut findings);
            if deployment.is_none()
                && is_split(&manifest)
                && !already_split.contains(&(object.namespace(), object.name().unwrap_or_default().into()))
            {
                let message = "found no Deployment of this name and namespace, so nothing was split";
                findings.push(Finding::warning(Code::TopologyUnused, "metadata.name", message));
            }
        }
        findings.extend(broken_references(object, &split_names));
        match if object.is_a(&DEPLOYMENT.kind) { topologies.of(manifest)?.filter(is_split) } else { None } {
            Some(topology) => rendered.extend(members(&topology.object, manifest)?),
            None => rendered.push(manifest.clone()),
        }
        verdicts.push(Verdict::judged(settle_warnings(engine, topology::NAME, object, findings)));
    }
    refuse_collisions(&rendered)?;
    Ok((rendered, verdicts))
}

/// Autoscalers, Flagger, Argo Rollouts and Flux's health checks name a Deployment in these places.
fn broken_references(object: &Object, split: &HashSet<(Option<&str>, &str)>) -> Vec<Finding> {
    let single = ["scaleTargetRef", "targetRef", "workloadRef"].map(|key| FieldPath::from("spec").key(key));
    let checks = (0..object.at("spec.healthChecks").items().len())
        .map(|index| FieldPath::from("spec.healthChecks").index(index));
    let broken = |field: FieldPath| {
        let [kind, namespace, name] = ["kind", "namespace", "name"].map(|key| object.follow(&field).get(key).str());
        let (name, namespace) = (name?, namespace.as_deref().or(object.namespace()));
        // KEDA leaves the kind out.
        (kind.is_none_or(|kind| kind == "Deployment") && split.contains(&(namespace, &*name))).then(|| {
            let message = format!(
                "names Deployment {}, which is replaced by one for each group; to keep it whole, set its Topology's spec.placement to Pods",
                quoted(&name)
            );
            Finding::warning(Code::ReferenceBroken, field.key("name"), message)
        })
    };
    single.into_iter().chain(checks).filter_map(broken).collect()
}

/// For `render` and `plan`. An error stays one, since no policy makes a faulty layout divisible.
pub fn settle_warnings(engine: &Engine, guard: &str, object: &Object, found: Findings) -> Vec<Finding> {
    let settle =
        |finding: Finding| if finding.is_error() { Some(finding) } else { engine.settle(finding, Some(object), None) };
    found.list.into_iter().filter_map(|finding| settle(finding.raised_by(guard))).collect()
}

fn members(topology: &Object, manifest: &Document) -> anyhow::Result<Vec<Document>> {
    let deployment = &*manifest.object;
    let Some(division) = topology::divide(topology, Some(deployment), &mut Findings::default()) else {
        return Ok(Vec::new());
    };
    let value = deployment.to_value().with_context(|| format!("{deployment} is nested too deeply to split"))?;
    let read = |member: serde_json::Value| {
        let mut member = Object::of(&member).context("a member is no object")?;
        deployment.namespace().inspect(|namespace| member.assume_namespace(namespace, false));
        Ok(manifest.with_object(Arc::new(member)))
    };
    topology::members(deployment.name().unwrap_or_default(), &value, &division).into_iter().map(read).collect()
}

/// `web` with the group `a-b` and `web-a` with the group `b` would overwrite each other.
fn refuse_collisions(rendered: &[Document]) -> anyhow::Result<()> {
    let mut owners = HashMap::new();
    for object in rendered.iter().map(|manifest| &manifest.object).filter(|object| object.is_a(&DEPLOYMENT.kind)) {
        let owner = object.label(TOPOLOGY_LABEL);
        if owners.insert(object.identity(), owner.clone()).is_some_and(|earlier| earlier != owner) {
            bail!("a Topology's group would become {object}, and another Deployment has that name; rename the rule");
        }
    }
    Ok(())
}
