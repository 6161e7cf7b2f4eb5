//! `skewgate rbac`

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Output;
use crate::carriers;
use crate::cluster::permissions;
use crate::cluster::permissions::rules;
use crate::judge::Engine;
use crate::policy::presets;
use crate::report::objects;

#[derive(clap::Args)]
pub struct Args {
    /// Add what `serve --audit-interval` needs: to read every guarded resource
    #[arg(long)]
    audit: bool,

    /// Add what `serve --place-pods` needs besides its Lease: to write pods and Topologies' status, and to read their owners, volumes and nodes
    #[arg(long)]
    place_pods: bool,

    /// Print all the rules of the chart's roles, for scripts/generate
    #[arg(long, hide = true)]
    chart: bool,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    let mut needs = permissions::reads(engine);
    needs.extend(permissions::of_records());
    if args.audit {
        needs.extend(permissions::of_audit(engine));
    }
    if args.place_pods {
        needs.extend(permissions::of_placement());
    }
    let printed = if args.chart {
        json!({
            "cluster": rules(permissions::of_server().into_iter().chain(needs)),
            "audit": rules(permissions::of_audit(engine)),
            "placement": rules(permissions::of_placement()),
            "lease": rules(permissions::on_lease()),
            "secret": rules(permissions::on_own_secret("skewgate-tls")),
            "carriers": BTreeSet::from_iter(carriers::of_objects().map(|it| it.resource.qualified_name())),
            "presets": resources_of_presets()?,
        })
    } else {
        serde_json::to_value(permissions::cluster_role(needs))?
    };
    Output::of(|out| objects::write(vec![printed], objects::Format::Yaml, out))
}

/// The kinds of its own that each has, by the preset's name and by each of its systems'. With these and the carriers,
/// the chart works out what its policy adds to the audit.
fn resources_of_presets() -> anyhow::Result<Value> {
    let mut resources: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for preset in presets::all()? {
        for system in preset.systems() {
            let own =
                system.resources.iter().filter(|it| !it.is_file).map(|it| it.resource.to_resource().qualified_name());
            for key in [preset.name.as_str(), system.name.as_str()] {
                resources.entry(key).or_default().extend(own.clone());
            }
        }
    }
    Ok(json!(resources))
}
