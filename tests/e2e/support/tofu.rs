//! Real plans, of resources that need no provider.

use std::process::Command;

use super::{Folder, Run, run};

/// Takes `input.version` of a `terraform_data` for the version of a system that cannot go back.
pub const POLICY: &str = "\
apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata: {name: ledger}
spec:
  systems:
    - name: ledger
      terraform: [{resources: [terraform_data], version: input.version}]
      upgrades: [{maxMinors: 1, strength: Enforced}]
      downgrades: [{never: true, strength: Enforced}]
";

pub fn tofu(folder: &Folder, arguments: &str) -> Run {
    let mut command = Command::new("tofu");
    command.args(arguments.split_whitespace()).current_dir(folder.path()).env_clear().env("CHECKPOINT_DISABLE", "1");
    run(command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", folder.path()), "").ok()
}

/// As `show -json` prints it.
pub fn plan(folder: &Folder, flags: &str) -> String {
    tofu(folder, "init -input=false");
    tofu(folder, &format!("plan -input=false -out=plan {flags}"));
    tofu(folder, "show -json plan").stdout
}
