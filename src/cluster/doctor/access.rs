//! Whether skewgate's account may do what the policies need.

use anyhow::Context;
use k8s_openapi::api::authorization::v1::{ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec};
use kube::Api;

use super::policies::Policies;
use super::{Diagnosis, Health, Installation};
use crate::cluster::{Discovery, api, permissions};
use crate::facts::Permission;
use crate::policy::files::PolicyFiles;
use crate::text::some_of;

struct Account<'a> {
    cluster: Discovery,
    namespace: &'a str,
    name: &'a str,
}

pub(super) async fn permissions(installation: &Installation, policies: &Policies, files: &PolicyFiles) -> Diagnosis {
    let Some(service) = &installation.service else { return Ok(Vec::new()) };
    let pod = installation.pod().context("no Deployment shows which account skewgate uses")?;
    let name = pod.service_account_name.as_deref().unwrap_or("default");
    let account = Account { cluster: Discovery::new(installation.client.clone()), namespace: &service.namespace, name };
    let engine = policies.engine(files)?;

    let of_placement = installation.places_pods().then(permissions::of_placement).unwrap_or_default();
    let anywhere = permissions::reads(&engine).into_iter().chain(permissions::of_server()).chain(of_placement);
    let of_secret = installation.own_secret().map(permissions::on_own_secret).unwrap_or_default();
    let at_home = permissions::on_lease().into_iter().chain(of_secret);
    let lacking =
        [account.lacks(anywhere, None).await?, account.lacks(at_home, Some(account.namespace)).await?].concat();
    let mend = "upgrade the chart, or for a lookup apply what skewgate rbac prints";
    let failed = |need| (Health::Failed, format!("the account {name} may not {need}; {mend}"));
    let mut findings = Vec::from_iter(lacking.iter().map(failed));

    // Reviews go on without these.
    let of_audit = permissions::of_audit(&engine).into_iter().filter(|_| installation.audits());
    for (needs, loss, mend) in [
        (Vec::from_iter(of_audit), "the audit is incomplete", "apply what skewgate rbac --audit --policy FILE prints"),
        (permissions::of_records(), "decisions are not recorded", "upgrade the chart"),
    ] {
        let lacking = account.lacks(account.served(needs).await?, None).await?;
        let message = format!("the account {name} may not {}, so {loss}; {mend}", some_of(&lacking, ", "));
        findings.extend((!lacking.is_empty()).then_some((Health::Warning, message)));
    }
    if findings.is_empty() {
        findings.push((Health::Ok, format!("the account {name} has all that it needs")));
    }
    Ok(findings)
}

impl Account<'_> {
    /// Those on resources that the cluster has.
    async fn served(&self, needs: Vec<Permission>) -> anyhow::Result<Vec<Permission>> {
        let mut served = Vec::new();
        for need in needs {
            let found = api::briefly(self.cluster.all(&need.group, |it| it.plural == need.plural)).await;
            served.extend((!found.context("cannot see which resources are served")?.is_empty()).then_some(need));
        }
        Ok(served)
    }

    async fn lacks(
        &self,
        needs: impl IntoIterator<Item = Permission>,
        namespace: Option<&str>,
    ) -> anyhow::Result<Vec<Permission>> {
        let mut lacking = Vec::new();
        for need in needs {
            if !self.may(&need, namespace).await? {
                lacking.push(need);
            }
        }
        Ok(lacking)
    }

    async fn may(
        &self,
        Permission { group, plural, name, verb }: &Permission,
        namespace: Option<&str>,
    ) -> anyhow::Result<bool> {
        let (resource, subresource) = plural.split_once('/').unwrap_or((plural, ""));
        let attributes = ResourceAttributes {
            verb: Some(verb.to_string()),
            group: Some(group.clone()),
            resource: Some(resource.into()),
            subresource: Some(subresource.into()),
            name: name.clone(),
            namespace: namespace.map(Into::into),
            ..Default::default()
        };
        let home = self.namespace;
        let groups =
            ["authenticated", "serviceaccounts", &format!("serviceaccounts:{home}")].map(|it| format!("system:{it}"));
        let spec = SubjectAccessReviewSpec {
            user: Some(format!("system:serviceaccount:{home}:{}", self.name)),
            groups: Some(groups.into()),
            resource_attributes: Some(attributes),
            ..Default::default()
        };
        let (reviews, review) =
            (Api::all(self.cluster.client.clone()), SubjectAccessReview { spec, ..Default::default() });
        let answer = api::briefly(reviews.create(&Default::default(), &review)).await;
        Ok(answer.context("cannot create subjectaccessreviews")?.status.is_some_and(|status| status.allowed))
    }
}
