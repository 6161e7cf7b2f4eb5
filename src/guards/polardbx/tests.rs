use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::testing::{object, seeded, share_text};

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn groups_always_sum_to_the_total(
        total in prop_oneof![0..40i32, 0..i32::MAX],
        x_replicas in prop_oneof![Just(0), 0..i32::MAX],
        shares in prop::collection::vec(share_text(), 0..4),
        (has_default, per_pod) in any::<(bool, bool)>(),
    ) {
        let mut rules: Vec<_> = shares.iter().enumerate().map(|(at, share)| json!({"name": format!("r{at}"), "replicas": share})).collect();
        rules.extend(has_default.then(|| json!({"name": "rest"})));
        let nodes = json!({
            "cn": {"replicas": total % 50, "template": {"hostNetwork": per_pod}},
            "cdc": {"replicas": total, "xReplicas": x_replicas},
        });
        let object = object(&json!({"spec": {"topology": {"nodes": nodes, "rules": {"components": {"cn": rules, "cdc": rules}}}}}));
        let mut findings = Findings::default();
        let plans = plans(&object, &mut findings);

        for (component, total) in [("cn", total as u64 % 50), ("cdc", total as u64 + x_replicas as u64)] {
            match plans.iter().find(|plan| plan.component == component) {
                Some(plan) => prop_assert_eq!(plan.groups.iter().map(|group| group.replicas).sum::<u64>(), total),
                None => prop_assert!(findings.list.iter().any(|found| found.is_error() && found.subject == component)),
            }
        }
    }
}
