//! Files that are no sound manifests: templates and other tools' documents are passed over, and a broken
//! manifest hides no other finding.

use serde_json::json;

use crate::cases::cluster_api::kcp;
use crate::cases::policy;
use crate::support::{Git, named, yaml};

pub const BROKEN: &str = "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: b: c\n";
const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";
const CHECK: &str = "check . --base main -o json";
/// What a control plane gets for a skip. The note says that its Cluster is not among the files.
const SKIP: &str = "deny version-skip, note not-checked";

/// A change that skips a minor, and edits a file that holds `text` on both sides.
fn skip_beside(name: &str, text: &str) -> Git {
    let git = Git::branched_from(&[("cp.yaml", &*yaml(&[kcp("v1.31.0")])), (name, text)]);
    git.write("cp.yaml", yaml(&[kcp("v1.33.0")]));
    git.write(name, format!("{text}\n\n"));
    git
}

#[test]
fn a_changed_template_is_passed_over_with_a_note() {
    for template in [
        format!("{{{{- if .Values.enabled }}}}\n{HEAD}{{{{- end }}}}\n"),
        format!("{{{{/*\nA comment: of two lines\n*/}}}}\n{HEAD}"),
        format!("{HEAD}  labels: {{{{ toYaml .Values.labels | nindent 4 }}}}\n"),
        format!("{HEAD}data:\n  a: \"{{{{ .Values.a | default \"é\" }}}}\"\n"),
        format!("{HEAD}data:\n{{% for key in keys %}}\n  {{{{ key }}}}: a\n{{% endfor %}}\n"),
        format!("{HEAD}<% if @data %>\ndata: {{}}\n<% end %>\n"),
        format!("{HEAD}%{{ if enabled }}\ndata: {{}}\n%{{ endif }}\n"),
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  ${indent(2, metadata)}\n".to_owned(),
    ] {
        let git = skip_beside("conf/a.yaml", &template);
        let run = git.skewgate(CHECK).exits(1).says(&["is a template, and was passed over"]);
        assert_eq!(run.outline(), format!("note not-checked, {SKIP}"), "{template}");
        assert_eq!(
            [&run.json()["findings"][0]["file"], &run.json()["passedOver"]],
            [&json!("./conf/a.yaml"), &json!(1)]
        );
    }
}

#[test]
fn a_template_may_come_and_go_but_is_never_named_or_printed() {
    let template = format!("{HEAD}data: {{{{ .Values.data }}}}\n");
    let git = Git::branched_from(&[("cp.yaml", yaml(&[kcp("v1.31.0")])), ("old.yaml", template.clone())]);
    git.remove("old.yaml");
    git.write("new.yaml", format!("{template}# new\n"));
    for args in [". --base main", ".", "cp.yaml --old .", "cp.yaml --context ."] {
        git.skewgate(&format!("check {args} --warnings-as-errors")).ok().says(&["is a template", "new.yaml:5:"]);
    }
    for args in ["check new.yaml", "mutate .", "render ."] {
        git.skewgate(args).exits(2).says(&["new.yaml:5:", "if this is a template, render it first"]);
    }
}

#[test]
fn a_manifest_that_turns_into_a_template_gets_a_warning_and_hides_no_sound_document() {
    let sound = |version| format!("---\n{}", yaml(&[kcp(version)]));
    let git = Git::branched_from(&[("a.yaml", format!("{HEAD}{}", sound("v1.31.0")))]);
    let unquoted = format!("{HEAD}data:\n  summary: {{{{ $labels.pod }}}} is down\n");
    git.write("a.yaml", format!("{unquoted}{}", sound("v1.31.0")));
    assert_eq!(git.skewgate(CHECK).ok().says(&["has become a template"]).outline(), "warn not-checked");
    git.write("a.yaml", format!("{unquoted}{}", sound("v1.33.0")));
    assert_eq!(git.skewgate(CHECK).exits(1).outline(), format!("warn not-checked, {SKIP}"));
}

#[test]
fn another_tools_document_is_passed_over_and_counted() {
    for (name, text) in [
        ("role.yaml", "kind: role\nversion: v3\nmetadata: {name: reader}\n"),
        ("agent.yaml", "kind: Agent\nversion: 2\nmetadata: {name: a}\n"),
        ("score.yaml", "apiVersion: score.dev/v1b1\nmetadata: {name: web}\n"),
        ("grafana.yaml", "apiVersion: 1\nkind: dashboards\n"),
        ("prod.yaml", "kind: StatefulSet\nmetadata: {labels: {a: b}}\n"),
        ("play.yaml", "- k8s:\n    definition:\n      apiVersion: v1\n      kind: Pod\n  timeout: .inf\n"),
        ("settings.json", "{\n  // a comment\n  \"kind\": \"Build\", \"metadata\": {,}\n}\n"),
    ] {
        let run = skip_beside(name, text).skewgate(CHECK).exits(1);
        assert_eq!((run.outline().as_str(), &run.json()["passedOver"]), (SKIP, &json!(1)), "{name}");
    }
}

#[test]
fn a_broken_manifest_is_exit_2_after_the_other_findings() {
    let alert = "data:\n  a: |\n    {{ $labels.pod }}\n  b: \"{{ $value }}\"\n   c: d\n";
    for broken in [
        BROKEN.to_owned(),
        format!("{HEAD}{alert}"),
        HEAD.replace("apiVersion", "apiversion"),
        HEAD.replace("apiVersion:", "apiVersion"),
        HEAD.replace("kind: ConfigMap\n", ""),
        format!(" {HEAD}"),
        format!("  {}", HEAD.replace("kind", "  kind")),
        "kind: configMap\nmetadata: {name: a}\n".to_owned(),
        "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\",,}".to_owned(),
    ] {
        let run = skip_beside("a.yaml", &broken).skewgate(CHECK).exits(2);
        assert_eq!(run.by_file(), "./cp.yaml deny version-skip, ./a.yaml deny input-unreadable", "{broken}");
        assert!(run.stderr.contains("could not judge all of the input: ./a.yaml:"), "{}", run.stderr);
    }
}

#[test]
fn a_broken_document_hides_no_other_in_its_file_or_in_a_rendering() {
    let git = Git::branched_from(&[("all.yaml", yaml(&[named(kcp("v1.31.0"), "a"), named(kcp("v1.31.0"), "b")]))]);
    let [a, b] = ["a", "b"].map(|name| yaml(&[named(kcp("v1.33.0"), name)]));
    git.write("all.yaml", format!("{a}---\n{BROKEN}---\n{b}"));
    for args in [CHECK, "check --render cat<all.yaml --base main -o json"] {
        assert_eq!(git.skewgate(args).exits(2).outline(), format!("{SKIP}, {SKIP}, deny input-unreadable"));
    }
}

#[test]
fn no_format_and_no_policy_calls_a_part_of_the_input_allowed() {
    let git = Git::branched_from(&[("cp.yaml", yaml(&[kcp("v1.31.0")]))]);
    git.write("a.yaml", BROKEN);
    let lenient = json!({"mode": "Warn", "severities": {"input-unreadable": "note"}});
    git.write(".skewgate.yaml", policy("mine", lenient).to_string());
    for command in ["check . --base main", "check a.yaml", "check cp.yaml --old a.yaml", "audit cp.yaml a.yaml"] {
        let report = |format: &str| git.skewgate(&format!("{command} -o {format}")).exits(2);
        for (format, says) in [("text", "error: [input-unreadable] invalid YAML"), ("github", "::error file=a.yaml,")] {
            let text = report(format).says(&[says]).stdout;
            assert!(text.lines().last().unwrap().starts_with("incomplete: ") && !text.contains("allowed:"), "{text}");
        }
        assert_eq!(report("json").json()["allowed"], false);
        let sarif = report("sarif").json();
        let last = sarif["runs"][0]["results"].as_array().unwrap().last().unwrap();
        assert_eq!([&last["ruleId"], &last["level"]], ["input-unreadable", "error"]);
        let junit = report("junit").stdout;
        let junit = roxmltree::Document::parse(&junit).unwrap();
        assert!(
            junit
                .descendants()
                .any(|it| it.has_tag_name("failure") && it.attribute("type") == Some("input-unreadable"))
        );
    }
}
