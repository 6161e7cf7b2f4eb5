//! Awkward files give skewgate the objects that they give kubectl.

use serde_json::Value;

use crate::support::{ControlPlane, Crds, Run, run, skewgate};

const HEAD: &str = "apiVersion: example.com/v1\nkind: Queue\n";

fn queue(name: &str) -> String {
    format!("{HEAD}metadata:\n  name: {name}\n")
}

/// Each goes under `spec`.
const VALUES: &[&str] = &[
    "[yes, no, on, Off, y, N, yEs, oN, 'yes', TRUE, tRUE, ~, Null, nULL, '']",
    "[0755, 0o755, 089, 0x1F, -0b11, +7, 1_000, -0, 00, 0x, 1__0, _1, 0_7]",
    "[1.30, 1.10, 1.0, 1e3, 1E-2, .5, 5., -.5e1, 1e999, 100000000000000000000000, 9007199254740993, 1_0.5]",
    "[2026-01-02, 2026-01-02T03:04:05Z, '1:30', 1.2.3, +, +inf, =, <<, 30%, 1/3]",
    "{a: 1:30, b: 190:20:30.15}",
    "[!!str 1.30, !!int '7', !!float 1, !custom 5, !!binary aGk=, !!null '', ! 12]",
    "{y: 1, off: 2, 1.30: 3, 7: 4, 0x10: 5, 'n': 6}",
    "{a: {b: 1}, a: {c: 2}}",
    "[&a {k: a}, &b {k: b, only: b}, {<<: *a, k: own}, {k: own, <<: *a}, {<<: [*a, *b]}, {'<<': 1}]",
    "[&a 1, *a, &a 2, *a]",
    "\n  a: |\n    one\n\n     two\n  b: >-\n    folded\n    text\n  c: |+\n    kept\n\n  d: plain\n    wrapped",
    "\n  a:\tb\n  c: \"\\u00e9\\t\\x41\\\n    d\"\n  e: 'it''s'\n  ? f\n  : g\n  h:\n  i: a#b # c",
    "\n  a: \"{{ x }}\"\n  b: ${VAR}\n  c: http://a/b?c=d\n  é: 日本 🚀",
    "\n- a\n-\n- - b",
    "\n  a: [\n    1,\n    2,\n  ]\n  b: {\n  c: 1\n}",
    "\n  a: \"one\ntwo\"",
    "|\n  no newline at the end",
    ".inf",
    "*missing",
    "[1",
    "\n\ta: 1",
    "{{ .Values.x }}",
    "{~: 1}",
    "{<<: 1}",
    "\n  a: b: c",
    "@a",
];

fn corpus() -> Vec<Vec<u8>> {
    let (a, b) = (queue("a"), queue("b"));
    let json = |name| {
        format!(
            r#"{{"apiVersion": "example.com/v1", "kind": "Queue", "metadata": {{"name": "{name}"}}, "spec": {{"a": 1.0, "a": [1e2, "\u00e9"]}}}}"#
        )
    };
    let (x, y) = (json("x"), json("y"));
    let separators = [
        "---\n",
        "--- # note\n",
        "--- \n",
        "---#note\n",
        "---\r\n",
        "---\n\u{feff}",
        "...\n",
        "...\n---\n",
        "---\n# only\n---\n",
        "--- {}\n",
        "----\n",
    ];
    let texts = [
        format!("\u{feff}{a}"),
        format!("\u{feff}{x}"),
        format!("---\n{a}---\n"),
        format!("%YAML 1.2\n---\n{a}"),
        format!("{a}spec: |\n  a\n  b\n---\n{b}").replace('\n', "\r\n"),
        a.replace('\n', "\r"),
        format!("{x}{y}"),
        format!("\n {x}\n{y}\n"),
        format!("{a}---\n{x}"),
        format!("{x}\n{y}\n---\n{a}"),
        format!("[{x}]"),
        format!("{a}---\n{{apiVersion: example.com/v1, kind: Queue, metadata: {{name: flow}}}}"),
        format!("apiVersion: v1\nkind: List\nitems: [{x}, {y}]"),
        format!("{HEAD}items: [{x}]"),
        "apiVersion: example.com/v1\nkind: QueueList\nitems: [metadata: {name: a}]".to_owned(),
        format!("apiVersion: v1\nkind: List\nitems: [{{apiVersion: v1, kind: List, items: [{x}]}}]"),
        format!("{a}---\nnull\n---\n{b}"),
        format!("{a}---\nkind: Queue\n"),
    ];
    let utf16 =
        |text: &str, unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
    let encoded = [
        utf16(&format!("{a}spec: é🚀\r\n---\r\n{b}"), u16::to_le_bytes),
        utf16(&x, u16::to_be_bytes),
        [a.as_bytes(), b"spec: caf\xe9\n"].concat(),
    ];
    let values = VALUES.iter().map(|value| format!("{a}spec: {value}"));
    let separated = separators.map(|separator| format!("{a}{separator}{b}"));
    values.chain(separated).chain(texts).map(String::into_bytes).chain(encoded).collect()
}

/// Names and specs, or `None` for a refusal.
fn read(run: &Run) -> Option<Vec<[Value; 2]>> {
    let printed = serde_json::Deserializer::from_str(&run.stdout).into_iter::<Value>().map(Result::unwrap);
    let objects = printed.flat_map(|value| value["items"].as_array().cloned().unwrap_or(vec![value]));
    (run.code == 0)
        .then(|| objects.map(|object| [object["metadata"]["name"].clone(), object["spec"].clone()]).collect())
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn both_read_the_same_objects_and_refuse_the_same_files() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &[], None);
    let (mut differences, mut readable) = (Vec::new(), 0);
    for bytes in corpus() {
        cluster.folder.write("a.yaml", &bytes);
        let theirs = cluster.kubectl("create --dry-run=client --validate=false -f a.yaml -o json");
        let ours = run(skewgate(cluster.folder.path()).args(["mutate", "a.yaml", "-o", "json"]), "");
        readable += usize::from(ours.code == 0);
        if read(&ours) != read(&theirs) {
            let show = |run: &Run| format!("{} {}", serde_json::json!(read(run)), run.stderr);
            differences.push(format!(
                "{}\nskewgate: {}\nkubectl: {}",
                String::from_utf8_lossy(&bytes),
                show(&ours),
                show(&theirs)
            ));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
    assert!(readable > 40, "{readable}");
}
