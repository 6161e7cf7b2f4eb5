use k8s_openapi::jiff::civil::date as day;

use super::*;
use crate::judge::Engine;
use crate::policy::Settings;

fn engine() -> Engine {
    Engine::new(Settings::merge([], &[]).unwrap())
}

#[test]
fn all_of_the_data_can_be_read_and_is_about_something() {
    let (engine, data): (_, Data) = (engine(), serde_json::from_str(include_str!("../../releases/data.json")).unwrap());
    for (name, releases) in &data.systems {
        let system = engine.catalog.get(name);
        assert!(system.is_some() || engine.guards().any(|guard| guard.name() == name), "{name}");
        let known = system.map_or(Known::of_guard(name), Known::of);
        assert_eq!(known.versions().is_empty(), releases.versions.is_empty(), "{name}");
        assert!(known.versions().is_sorted_by(|a, b| a.series < b.series), "{name}");
        let charts = system.into_iter().flat_map(|system| &system.spec.charts);
        let has_list = charts.into_iter().any(|chart| !known.chart_versions(chart).is_empty());
        assert_eq!(has_list, !releases.charts.is_empty(), "{name}");
    }
    let days = data.support.values().flat_map(|it| it.ends.values().chain(it.extended.values()));
    assert!(days.chain([&data.date]).all(|it| it == format::ENDED || it == format::OPEN || it.parse::<Date>().is_ok()));
}

/// These series are past their end, so newer data has the same releases.
#[test]
fn a_version_is_spelt_as_its_file_spells_it_or_not_at_all() {
    use NoExactVersion::*;
    let engine = engine();
    for (name, holder, text, to, expected) in [
        ("postgres", "postgres", "11.4-alpine", "12", Ok("12.22-alpine")),
        ("postgres", "docker.io/library/postgres", "11", "12", Ok("12")),
        ("postgres", "postgres", "11", "12.3", Ok("12.3")),
        ("postgres", "postgres", "11.4-alpine3.9", "12", Err(Affix)),
        ("postgres", "postgres", "11.4-buster", "12", Err(Affix)),
        ("postgres", "bitnami/postgresql", "11.4.0", "12", Err(Image)),
        ("postgres", "postgres", "11.4", "99", Err(Release)),
        ("redis", "redis", "5", "6.0", Err(Numbering)),
        ("k3s", "", "v1.27.4+k3s1", "1.28", Ok("v1.28.15+k3s1")),
        ("k3s", "rancher/k3s", "v1.27.4-k3s2", "1.28", Ok("v1.28.15-k3s1")),
        ("k3s", "", "v1.27.4+k3s1", "1.28.15", Ok("v1.28.15+k3s1")),
        ("k3s", "", "v1.27.4+k3s1", "v1.28.3+k3s2", Ok("v1.28.3+k3s2")),
        ("k3s", "", "v1.27.4+k3s1", "1.28.3", Err(Affix)),
        ("rke2", "", "v1.27.4+rke2r2", "1.28", Ok("v1.28.15+rke2r1")),
        ("talos-kubernetes", "", "1.27.4", "1.28", Ok("1.28.15")),
        ("eks", "", "1.27", "1.28", Ok("1.28")),
        ("gke", "", "1.27.4-gke.900", "1.28", Err(Release)),
        ("cloud-sql-mysql", "terraform", "MYSQL_8_0", "8.4", Ok("MYSQL_8_4")),
        ("msk", "terraform", "3.7.x", "4.1", Err(Affix)),
        ("kyverno", "chart", "3.1.4", "1.12", Ok("3.2.8")),
        ("kyverno", "chart", "3.1.4", "1.99", Err(Chart)),
        ("cert-manager", "chart", "v1.13.2", "1.14", Ok("v1.14.7")),
        ("cert-manager", "chart", "v1.13.0-beta.1", "1.14", Ok("v1.14.7")),
        ("cert-manager", "chart", "1.13.x", "1.14", Ok("1.14.x")),
        ("cert-manager", "chart", "~1.13.0", "1.14", Ok("~1.14.7")),
        ("cert-manager", "chart", ">=1.13.0 <1.14.0", "1.14", Err(Affix)),
        ("longhorn", "chart", "103.3.0+up1.6.1", "1.7", Err(Affix)),
    ] {
        let system = engine.catalog.get(name).unwrap();
        let (scale, image) = match holder {
            "chart" => (Scale::Chart(system.spec.charts.last().unwrap().clone()), None),
            "terraform" => (Scale::Own(system.spec.terraform[0].pattern.as_deref().cloned()), None),
            image => (Scale::Own(None), Some(image).filter(|it| !it.is_empty())),
        };
        let wanted = Wanted { version: &system.read(to, &Scale::Own(None)).unwrap().version, is_given: true };
        let spelt = Known::of(system).spell(Spelling { text, scale: &scale, image }, wanted);
        assert_eq!(spelt, expected.map(str::to_owned), "{name} {text} to {to}");
    }
}

#[test]
fn support_is_told_as_of_a_day() {
    let engine = engine();
    for (name, version, today, expected) in [
        ("postgres", "11.4", day(2023, 11, 9), "ends 2023-11-09"),
        ("postgres", "11", day(2023, 11, 10), "ended 2023-11-09"),
        ("eks", "1.30", day(2026, 1, 1), "ended 2025-07-23, extended to 2026-07-23"),
        ("eks", "1.30", day(2026, 8, 1), "ended 2025-07-23"),
        ("eks", "1.99", day(2026, 8, 1), ""),
        ("eks", "1.14", day(2026, 8, 1), "ended"),
    ] {
        let system = engine.catalog.get(name).unwrap();
        assert_eq!(Known::of(system).support(&system.read_any(version).unwrap(), today).to_string(), expected);
    }
}

#[test]
fn data_is_old_after_three_months() {
    let after = |days| date().parse::<Date>().unwrap() + k8s_openapi::jiff::Span::new().days(days);
    assert_eq!(caution(after(90)), None);
    assert!(caution(after(91)).unwrap().contains("91 days old"));
}

#[test]
fn a_system_whose_rules_end_before_its_releases_is_named() {
    let fits = serde_json::json!([{"with": "kubernetes", "strength": "Advice", "newest": "1.30", "rows": [{"of": "1.12", "takes": "1.30"}]}]);
    let charts = serde_json::json!([{"names": ["kyverno"], "versions": {"3.2.0": "1.12"}, "known": "3.2"}]);
    let spec = serde_json::json!({"name": "kyverno", "newest": "1.12", "fits": fits, "charts": charts});
    let catalog = crate::catalog::Catalog::new([serde_json::from_value(spec).unwrap()].into_iter(), |_| true);
    let lines = outdated::all(&catalog).join("\n");
    for words in ["kyverno: its rules end at 1.12", "of the chart kyverno", "has no row for", "before kubernetes"] {
        assert!(lines.contains(words), "{lines}");
    }
}
