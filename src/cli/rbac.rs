//! `skewgate rbac`

use super::Output;
use crate::cluster::permissions;
use crate::engine::Engine;
use crate::report::objects;

pub fn run(engine: &Engine) -> anyhow::Result<Output> {
    let mut output = Output::default();
    let role = serde_json::to_value(permissions::cluster_role(engine))?;
    objects::write(vec![role], objects::Format::Yaml, &mut output.text)?;
    Ok(output)
}
