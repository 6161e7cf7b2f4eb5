use serde_json::json;

use super::{Case, assert_verdicts};

#[test]
fn nodes_follow_the_official_skew_policy() {
    let rows = [
        ("1.26", "1.24", ""),
        ("1.26", "1.23", "deny worker-too-old"),
        ("1.27", "1.25", ""),
        ("1.27", "1.24", "deny worker-too-old"),
        ("1.28", "1.25", ""),
        ("1.28", "1.24", "deny worker-too-old"),
        ("1.33.2", "v1.33.5-eks-cb19647", ""),
        ("1.33", "1.30", ""),
        ("1.33", "1.29", "deny worker-too-old"),
        ("1.33", "1.34", "deny worker-too-new"),
        ("1.32,1.33", "1.33", "deny worker-too-new"),
        ("1.32 --control-plane 1.33", "1.30", ""),
        ("1.32,1.33", "1.29", "deny worker-too-old"),
        ("1.31,1.33", "1.31", "deny api-server-skew"),
        ("", "1.20", "note not-checked"),
    ];
    assert_verdicts(rows.map(|(servers, kubelet, expected)| {
        let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}, "status": {"nodeInfo": {"kubeletVersion": kubelet}}});
        let flags = if servers.is_empty() { String::new() } else { format!("--control-plane {servers}") };
        Case::new(format!("{kubelet} on {servers}"), None, node, expected).flags(flags)
    }));
}
