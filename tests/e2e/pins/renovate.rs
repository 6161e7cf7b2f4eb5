//! The preset, read as Renovate reads it. `scripts/test-renovate` checks that reading against Renovate itself.

use regex_lite::{Captures, Regex};
use serde_json::Value;

use crate::support::Folder;

fn matches(pattern: &Value, text: &str) -> bool {
    let pattern = pattern.as_str().unwrap();
    match pattern.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
        Some((regex, _)) => Regex::new(regex).unwrap().is_match(text),
        None if pattern.starts_with(['<', '>']) => {
            let version = semver::Version::parse(text.trim_start_matches('v')).unwrap();
            pattern.split("||").any(|range| semver::VersionReq::parse(range).unwrap().matches(&version))
        }
        None => pattern == text,
    }
}

fn filled(template: &Value, current: &str) -> Value {
    let numbers =
        Vec::from_iter(current.trim_start_matches('v').split('.').take(2).map(|it| it.parse::<u32>().unwrap()));
    let fill = |found: &Captures<'_>| {
        let more = found.get(2).map_or(0, |it| it.as_str().parse().unwrap());
        (numbers[usize::from(&found[1] == "minor")] + more).to_string()
    };
    Regex::new(r"\{\{(?:add )?(major|minor) ?(\d+)?\}\}").unwrap().replace_all(template.as_str().unwrap(), fill).into()
}

#[test]
fn only_the_next_legal_step_is_allowed() {
    let preset = Folder::new().skewgate("renovate").ok().json();
    for (datasource, name, current, offered, furthest) in [
        ("helm", "longhorn", "1.7.1", "1.7.3 1.8.2 1.9.2 2.0.0", "1.8.2"),
        ("helm", "longhorn", "1.14.0", "2.0.1 2.1.0", "2.0.1"),
        ("docker", "ghcr.io/home/charts/longhorn", "1.7.1", "1.8.2 1.9.2", "1.8.2"),
        ("helm", "strimzi-kafka-operator", "0.38.0", "0.45.1 0.46.0 1.0.0", "0.45.1"),
        ("helm", "strimzi-kafka-operator", "0.51.0", "1.0.1", "1.0.1"),
        ("helm", "gitlab", "8.3.0", "8.5.2 8.6.0 9.0.0", "8.5.2"),
        ("docker", "cockroachdb/cockroach", "v24.1.5", "v24.3.0 v25.1.0", "v24.3.0"),
        ("docker", "elasticsearch", "7.10.0", "7.17.9 8.19.1 9.1.0", "7.17.9"),
        ("docker", "nextcloud", "28.0.1-apache", "29.0.4-apache 30.0.0-apache", "29.0.4-apache"),
        ("github-releases", "k3s-io/k3s", "v1.32.4+k3s1", "v1.33.2+k3s1 v1.34.0+k3s1", "v1.33.2+k3s1"),
        ("docker", "oci.trueforge.org/truecharts/authentik", "30.0.0", "30.1.0 33.0.0", "33.0.0"),
        ("docker", "registry-1.docker.io/bitnamicharts/cilium", "1.0.0", "1.0.10 1.2.9 2.0.2", "1.2.9"),
        ("helm", "podinfo", "1.0.0", "6.0.0", "6.0.0"),
    ] {
        let applies = |rule: &&Value| {
            let is_in = |key: &str, text| {
                let patterns = rule[key].as_array().unwrap();
                let mut excluded = patterns.iter().filter_map(|it| it.as_str().unwrap().strip_prefix('!'));
                patterns.iter().any(|it| matches(it, text)) && !excluded.any(|it| matches(&it.into(), text))
            };
            is_in("matchDatasources", datasource)
                && is_in("matchPackageNames", name)
                && rule.get("matchCurrentValue").is_none_or(|it| matches(it, current))
        };
        let rules = preset["packageRules"].as_array().unwrap().iter().filter(applies);
        let cap = rules.filter_map(|rule| rule.get("allowedVersions")).next_back().map(|it| filled(it, current));
        let proposed = offered.split(' ').rfind(|version| cap.as_ref().is_none_or(|cap| matches(cap, version)));
        assert_eq!(proposed, Some(furthest), "{name} {current}");
    }
}
