use super::*;

pub fn everything() -> Value {
    json!({
        "recreate": true, "terminationGracePeriodSeconds": 60, "shareProcessNamespace": true, "portLock": true,
        "sidecarLimits": {"cpu": "0.1", "memory": "128Mi"},
        "images": {"engine": {"repository": "sql", "version": "v1"}},
    })
}

/// A Guaranteed `engine` with no image, and a sidecar.
pub fn containers(port: u16, sidecar: Value) -> Value {
    let engine = json!({"name": "engine", "ports": [{"containerPort": port}], "resources": {"limits": {"cpu": 1, "memory": "1Gi"}}});
    pod(json!({}), json!({"containers": [engine, with(json!({"name": "proxy", "image": "proxy:1"}), sidecar)]}))
}

fn sent() -> Value {
    pod(with(served(), containers(3306, json!({}))), json!({"terminationGracePeriodSeconds": 30}))
}

fn write(new: Value, old: Option<&Value>) -> Value {
    write_under(&everything(), new, old, by("kubectl-replace"))
}

fn in_pod<'v>(deployment: &'v Value, pointer: &str) -> &'v Value {
    deployment.pointer(&format!("/spec/template/spec/{pointer}")).unwrap_or(&Value::Null)
}

const EVERY: &str = "anti-affinity,dns-policy,grace-period,image.engine,port-lock,recreate,service-links,share-process-namespace,sidecar-limits.proxy";

#[test]
fn each_default_is_set_and_recorded() {
    let stored = write(sent(), None);
    assert_eq!((record(&stored), &stored["spec"]["strategy"]), (EVERY, &json!({"type": "Recreate"})));
    assert_eq!(stored["spec"]["template"]["metadata"]["labels"]["skewgate.dev/port-lock"], "3306");
    let lock = json!({"labelSelector": {"matchLabels": {"skewgate.dev/port-lock": "3306"}}, "topologyKey": "kubernetes.io/hostname"});
    for (pointer, expected) in [
        ("terminationGracePeriodSeconds", json!(60)),
        ("shareProcessNamespace", json!(true)),
        ("containers/0/image", json!("sql:v1")),
        ("containers/1/resources", json!({"limits": {"cpu": "0.1", "memory": "128Mi"}})),
        ("affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution", json!([lock])),
    ] {
        assert_eq!(in_pod(&stored, pointer), &expected, "{pointer}");
    }
}

#[test]
fn a_default_that_does_not_fit_is_neither_set_nor_kept() {
    let burstable = json!([{"name": "engine", "resources": {"limits": {"cpu": 1, "memory": "1Gi"}, "requests": {"cpu": "500m"}}}, {"name": "proxy"}]);
    for (patch, gone) in [
        (pod(json!({}), json!({"hostPID": true})), vec!["share-process-namespace"]),
        (pod(json!({}), json!({"os": {"name": "windows"}})), vec!["share-process-namespace"]),
        (pod(json!({}), json!({"hostNetwork": false})), vec!["dns-policy", "port-lock"]),
        (pod(json!({}), json!({"terminationGracePeriodSeconds": 5})), vec!["grace-period"]),
        (pod(json!({}), json!({"resources": {"limits": {"cpu": 1}}})), vec!["sidecar-limits.proxy"]),
        (pod(json!({}), json!({"containers": burstable})), vec!["port-lock", "sidecar-limits.proxy"]),
        (containers(3306, json!({"resources": {"requests": {"memory": "512Mi"}}})), vec!["sidecar-limits.proxy"]),
    ] {
        let expected: Vec<_> = EVERY.split(',').filter(|name| !gone.contains(name)).collect();
        let (stored, fresh) = (write(sent(), None), write(with(sent(), patch.clone()), None));
        assert_eq!(record(&fresh), expected.join(","), "{patch}");
        assert_eq!(write(with(stored.clone(), patch.clone()), Some(&stored))["metadata"], fresh["metadata"], "{patch}");
    }
}

#[test]
fn the_standard_defaults_can_be_switched_off() {
    let none =
        json!({"rollingUpdate": false, "antiAffinity": false, "disableServiceLinks": false, "hostNetworkDns": false});
    assert_eq!(write_under(&none, served(), None, by("helm"))["spec"], served()["spec"]);
    assert_eq!(write_under(&none, served(), Some(&stored()), by("helm")), stored());
}

#[test]
fn a_respelt_quantity_is_still_the_default() {
    let mut second_call = write(sent(), None);
    second_call["spec"]["template"]["spec"]["containers"][1]["resources"]["limits"]["cpu"] = "100m".into();
    assert_eq!(write(second_call.clone(), None), second_call);
}

#[test]
fn the_lock_follows_the_port_and_the_image_the_version() {
    let stored = write(sent(), None);
    let version = json!({"spec": {"template": {"metadata": {"labels": {"app.kubernetes.io/version": "v2"}}}}});
    for base in [sent(), stored.clone()] {
        let moved = write(with(base.clone(), containers(4000, json!({}))), Some(&stored));
        assert_eq!(moved["spec"], write(with(sent(), containers(4000, json!({}))), None)["spec"]);
        assert_eq!(in_pod(&write(with(base, version.clone()), Some(&stored)), "containers/0/image"), "sql:v2");
    }
}

#[test]
fn redefault_acts_once_for_each_value_and_never_takes_an_image_away() {
    let ask = |deployment, value: &str| {
        with(deployment, json!({"metadata": {"annotations": {"skewgate.dev/redefault": value}}}))
    };
    let under = |policy: Value, new, old: &Value| write_under(&policy, new, Some(old), by("kubectl-annotate"));
    let longer = || with(everything(), json!({"terminationGracePeriodSeconds": 90}));

    let first = under(everything(), ask(sent(), "1"), &sent());
    assert_eq!(first["spec"], write(sent(), None)["spec"]);
    assert_eq!(under(longer(), first.clone(), &first), first);
    assert_eq!(in_pod(&under(longer(), ask(first.clone(), "2"), &first), "terminationGracePeriodSeconds"), 90);

    let standard = under(json!({}), ask(first.clone(), "2"), &first);
    assert_eq!(record(&standard), "anti-affinity,dns-policy,image.engine,rolling-update,service-links");
    assert_eq!(standard["spec"]["strategy"], stored()["spec"]["strategy"]);
}

#[test]
fn the_annotated_container_is_the_main_one() {
    let mut sent = with(
        sent(),
        json!({"spec": {"template": {"metadata": {"annotations": {"kubectl.kubernetes.io/default-container": "engine"}}}}}),
    );
    sent["spec"]["template"]["spec"]["containers"].as_array_mut().unwrap().reverse();
    assert_eq!(record(&write(sent, None)), EVERY);
}

#[test]
fn a_rollback_across_a_change_of_port_gets_its_template_back_unchanged() {
    let first = revised(write(sent(), None));
    let second = write(with(first.clone(), containers(4000, json!({}))), Some(&first));
    let longer = with(everything(), json!({"terminationGracePeriodSeconds": 90}));
    let undo = Origin::Review(Sender::default(), Action::Write);
    assert_eq!(write_under(&longer, first.clone(), Some(&second), undo)["spec"], first["spec"]);
}
