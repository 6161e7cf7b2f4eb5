//! skewgate's CRDs, and a JSON Schema for editors. GatePolicy's come from the types that read it.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::object::Resource;
use crate::policy::format::{API_VERSION, GATE_POLICY, PolicySpec, TOPOLOGY};

/// For editors.
pub fn json_schema() -> Value {
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": GATE_POLICY.kind.kind,
        "type": "object",
        "required": ["apiVersion", "kind", "metadata"],
        "additionalProperties": false,
        "properties": {
            "apiVersion": {"const": format!("{}/{API_VERSION}", GATE_POLICY.kind.group)},
            "kind": {"const": GATE_POLICY.kind.kind},
            "metadata": {"type": "object", "required": ["name"]},
            "spec": spec_schema(SchemaSettings::draft07()),
            "status": {"type": "object"},
        },
    })
}

pub fn crds() -> Vec<Value> {
    vec![policy_crd(), topology_crd()]
}

/// Loose on purpose: the webhook checks the rest, with the words that the CLI uses.
fn topology_crd() -> Value {
    let mapping = |about: &str, properties: Value| json!({"description": about, "type": "object", KEEP_UNKNOWN: true, "properties": properties});
    let text = |about: &str| json!({"description": about, "type": "string"});
    let node_selector = json!({"description": "A NodeSelector, as in a pod's required node affinity.", "type": "object", KEEP_UNKNOWN: true});
    let rule = mapping(
        "One group of pods.",
        json!({
            "name": text("The group's label skewgate.dev/group. With render, it also ends the name of the group's Deployment."),
            "tolerations": {"description": "Added to the group's pods, as in a pod's spec.", "type": "array", "items": {"type": "object", KEEP_UNKNOWN: true}},
            "fallbackAfter": text("With placement Pods: a pod that cannot be scheduled for this long, such as 5m, is replaced in the remainder's group."),
            "replicas": {"description": "3, 30%, 30%+ or 1/3. Left out, the rule takes the remainder.", "x-kubernetes-int-or-string": true},
            "selector": mapping("The group's nodes.", json!({"reference": text("The name of one of spec.selectors."), "selector": node_selector})),
        }),
    );
    let named = mapping(
        "A node selector that rules refer to.",
        json!({"name": text("What rules call it."), "nodeSelector": node_selector}),
    );
    let spec = mapping(
        "How the pods of a Deployment are divided among groups of nodes.",
        json!({
            "placement": text("Pods: skewgate places the pods that have this name in their label skewgate.dev/topology. Deployments, the default: skewgate render splits the Deployment of the same name."),
            "rounding": text("Even: no pod is left over, and no group shrinks as the total grows. AsWritten, the default: each share is rounded down, or with a + up."),
            "replicas": {"description": "The total that the rules divide. Not needed with placement Pods.", "type": "integer"},
            "selectors": {"description": "Node selectors that rules refer to by name.", "type": "array", "items": named},
            "rules": {"description": "One for each group.", "type": "array", "items": rule},
        }),
    );
    let number = |about: &str| json!({"description": about, "type": "integer"});
    let group = mapping(
        "One group, over all ReplicaSets.",
        json!({"name": text("Its label."), "wanted": number("The pods that the rules give it."), "actual": number("The pods that it has.")}),
    );
    let status = mapping(
        "Written by skewgate serve --place-pods.",
        json!({
            "observedGeneration": number("The generation that it describes."),
            "pods": number("The pods that name this Topology."),
            "unplaced": number("Those of them that are in none of its groups."),
            "groups": {"description": "In the order of the rules, with the remainder last.", "type": "array", "items": group},
            "summary": text("Each group's actual and wanted pods, on one line."),
            "conditions": conditions("Ready says whether it is in use, and Balanced whether each group has its share."),
        }),
    );
    let columns = vec![
        column("Replicas", "integer", ".spec.replicas"),
        column("Pods", "integer", ".status.pods"),
        column("Groups", "string", ".status.summary"),
        condition_column("Ready"),
        condition_column("Balanced"),
    ];
    let schema = json!({
        "description": "Replica rules for a Deployment, such as 30% on spot nodes.",
        "type": "object",
        "properties": {"spec": spec, "status": status},
    });
    definition(&TOPOLOGY, "Namespaced", columns, schema)
}

fn policy_crd() -> Value {
    let mut spec = spec_schema(SchemaSettings::openapi3());
    keep_unknown_keys(&mut spec);
    let status = json!({
        "description": "Written by skewgate serve --report-status.",
        "type": "object",
        KEEP_UNKNOWN: true,
        "properties": {
            "observedGeneration": {"description": "The generation that it describes.", "type": "integer"},
            "conditions": conditions("Ready says whether it is in force, and Conflict whether another policy sets the same key."),
            "lastAccepted": {"description": "The last valid spec, which stays in force while a later one is invalid.", KEEP_UNKNOWN: true},
        },
    });
    let columns = vec![condition_column("Ready"), condition_column("Conflict"), column("Mode", "string", ".spec.mode")];
    let schema = json!({
        "description": "Settings of skewgate: modes, presets, exceptions, and rules of your own.",
        "type": "object",
        KEEP_UNKNOWN: true,
        "properties": {"spec": spec, "status": status},
    });
    definition(&GATE_POLICY, "Cluster", columns, schema)
}

fn conditions(about: &str) -> Value {
    json!({"description": about, "type": "array", "items": {"type": "object", KEEP_UNKNOWN: true}})
}

fn column(name: &str, kind: &str, path: &str) -> Value {
    json!({"name": name, "type": kind, "jsonPath": path})
}

fn condition_column(name: &str) -> Value {
    column(name, "string", &format!(".status.conditions[?(@.type==\"{name}\")].status"))
}

/// A CRD with one version.
fn definition(resource: &Resource, scope: &str, mut columns: Vec<Value>, schema: Value) -> Value {
    columns.push(column("Age", "date", ".metadata.creationTimestamp"));
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": resource.qualified_name()},
        "spec": {
            "group": resource.kind.group,
            "names": {"kind": resource.kind.kind, "plural": resource.plural},
            "scope": scope,
            "versions": [{
                "name": API_VERSION,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "additionalPrinterColumns": columns,
                "schema": {"openAPIV3Schema": schema},
            }],
        },
    })
}

fn spec_schema(settings: SchemaSettings) -> Value {
    let settings = settings.with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<PolicySpec>().to_value();
    // A default would be stored, and would then count as a key that the policy sets.
    each_schema(&mut schema, &|schema| schema.retain(|key, _| !["default", "format", "title"].contains(&key.as_str())));
    schema
}

const KEEP_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

/// The API server would otherwise drop a misspelt key before skewgate could refuse it.
fn keep_unknown_keys(schema: &mut Value) {
    each_schema(schema, &|schema| {
        if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
            schema.shift_remove("additionalProperties");
            schema.insert(KEEP_UNKNOWN.into(), true.into());
        }
    });
}

fn each_schema(schema: &mut Value, visit: &dyn Fn(&mut serde_json::Map<String, Value>)) {
    let Value::Object(members) = schema else { return };
    visit(members);
    for (key, member) in members {
        match (key.as_str(), member) {
            ("properties", Value::Object(properties)) => {
                for property in properties.values_mut() {
                    each_schema(property, visit);
                }
            }
            ("items" | "additionalProperties", inner) => each_schema(inner, visit),
            _ => {}
        }
    }
}
