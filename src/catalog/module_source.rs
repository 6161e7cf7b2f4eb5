//! The one name of a remote Terraform module, however its source is spelt.

/// Such as `terraform-aws-modules/eks/aws//modules/eks-managed-node-group`, in lower case and with no revision.
pub fn module_name(source: &str) -> String {
    let source = source.split('?').next().unwrap_or_default().to_lowercase();
    let address = source.split_once("://").map_or(source.trim_start_matches("git::"), |(_, rest)| rest);
    let address = address.trim_start_matches('/').rsplit('@').next().unwrap_or_default();
    let (package, folder) = address.split_once("//").unwrap_or((address, ""));
    let package = package.trim_end_matches('/').trim_end_matches(".git").replace(':', "/");
    let package = match Vec::from_iter(package.split('/'))[..] {
        ["registry.terraform.io" | "registry.opentofu.org", owner, name, provider] => {
            format!("{owner}/{name}/{provider}")
        }
        // The registry serves the repository `terraform-PROVIDER-NAME` under that name.
        ["github.com", owner, repository] => {
            match repository.strip_prefix("terraform-").and_then(|it| it.split_once('-')) {
                Some((provider, name)) => format!("{owner}/{name}/{provider}"),
                None => package.clone(),
            }
        }
        _ => package.clone(),
    };
    match folder.trim_matches(['.', '/']) {
        "" => package,
        folder => format!("{package}//{folder}"),
    }
}

#[cfg(test)]
mod tests {
    use super::module_name;

    #[test]
    fn each_spelling_of_a_source_gives_one_name() {
        for source in [
            "terraform-aws-modules/eks/aws",
            "registry.terraform.io/terraform-aws-modules/eks/aws",
            "tfr:///terraform-aws-modules/eks/aws?version=20.8.5",
            "tfr://registry.opentofu.org/Terraform-AWS-Modules/eks/aws//.?version=20.8.5",
            "github.com/terraform-aws-modules/terraform-aws-eks?ref=v20.8.5",
            "git::https://user:token@github.com/terraform-aws-modules/terraform-aws-eks.git",
            "git::ssh://git@github.com/terraform-aws-modules/terraform-aws-eks.git//?ref=a1b2c3d",
            "git@github.com:terraform-aws-modules/terraform-aws-eks.git",
        ] {
            assert_eq!(module_name(source), "terraform-aws-modules/eks/aws", "{source}");
        }
        assert_eq!(
            module_name("git::https://git.example.com/a/b.git//modules/db?ref=v1"),
            "git.example.com/a/b//modules/db"
        );
    }
}
