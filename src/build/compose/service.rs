//! One service: how its definitions merge, and what it would be as a pod.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::source::{Value, tidy};

/// Set in a service whose mounts are to replace those of an earlier file.
const REPLACES_MOUNTS: &str = "replacesMounts";
/// Of the services beside one, which may upgrade its data.
const MAX_NEIGHBOURS: usize = 20;

/// Only what a version's rule rests on, in one spelling. Its mounts stand under their targets.
pub fn normalised(service: &Value) -> Value {
    let scratch = service.get("tmpfs");
    let scratch = scratch.items().iter().chain(scratch.is_text().then_some(scratch));
    let scratch = scratch.map(|it| {
        (it.str().split(':').next().unwrap_or_default().to_owned(), Value::mapping([("type", "tmpfs".into())]))
    });
    let mounts = service.get("volumes").items().iter().map(mount).chain(scratch).collect_vec();
    let environment = service.get("environment");
    let listed = environment.items().iter().map(|it| it.str().split_once('=').unwrap_or((it.str(), "")));
    let listed = listed.map(|(name, value)| (name, value.into()));
    let members = [
        ("env", Value::mapping(listed.chain(environment.members().map(|(name, it)| (name.as_str(), it.to_text()))))),
        ("mounts", Value::mapping(mounts.iter().map(|(target, it)| (target.trim_end_matches('/'), it.clone())))),
        (REPLACES_MOUNTS, is_replacing(service.get("volumes")).into()),
    ];
    let plain = ["image", "build", "entrypoint", "command", "env_file"].map(|key| (key, service.get(key).clone()));
    service.with(Value::mapping(plain.into_iter().filter(|(_, it)| it.exists()).chain(members)))
}

/// Its target, and the long form of the rest.
fn mount(written: &Value) -> (String, Value) {
    if written.is_mapping() {
        return (written.get("target").str().to_owned(), written.clone());
    }
    // A source may have colons of its own, as in `C:\data`.
    let (source, rest) = written.str().rsplit_once(":/").unwrap_or(("", written.str().trim_start_matches('/')));
    let (target, options) = rest.split_once(':').unwrap_or((rest, ""));
    let kind = if source.starts_with(['.', '/', '~', '$']) { "bind" } else { "volume" };
    let is_read_only = options.split(',').contains(&"ro");
    (
        format!("/{target}"),
        Value::mapping([("type", kind.into()), ("source", source.into()), ("read_only", is_read_only.into())]),
    )
}

/// Whether it has Compose's tag `!override` or `!reset`, which only the text shows.
fn is_replacing(value: &Value) -> bool {
    let place = value.place();
    let line = place.as_ref().and_then(|place| place.source.text.lines().nth(place.line - 1));
    line.is_some_and(|line| ["volumes: !override", "volumes: !reset"].iter().any(|tag| line.contains(tag)))
}

pub fn merged(earlier: &Value, later: &Value) -> Value {
    let mut mounts =
        if later.get(REPLACES_MOUNTS).is_true() { Value::mapping([]) } else { earlier.get("mounts").clone() };
    later.get("mounts").members().for_each(|(target, mount)| mounts.insert(target, mount.clone()));
    earlier.clone().merged(later).and("mounts", mounts)
}

/// For each service that runs an image as it is. The services that share a volume with it are its init containers.
pub fn pods<'s>(services: &'s IndexMap<String, Value>, volumes: &Value, project: &str) -> Vec<(&'s String, Value)> {
    let is_plain = |(_, service): &(&String, &Value)| service.get("image").is_text() && !service.get("build").exists();
    let containers =
        services.iter().filter(is_plain).map(|(name, it)| (name, container(it, volumes, project))).collect_vec();
    let names = |container: &Value| {
        container.get("volumeMounts").items().iter().map(|it| it.get("name").str().to_owned()).collect_vec()
    };
    let users = containers
        .iter()
        .flat_map(|entry| names(&entry.1).into_iter().map(move |volume| (volume, entry)))
        .into_group_map();
    let pod = |(name, own): &(&'s String, Value)| {
        let sharing =
            names(own).into_iter().filter(|volume| volume != "tmpfs").filter_map(|volume| users.get(&volume)).flatten();
        let others = sharing.filter(|(other, _)| other != name).take(MAX_NEIGHBOURS).map(|(_, other)| other.clone());
        let scratch = Value::mapping([("name", "tmpfs".into()), ("emptyDir", Value::mapping([]))]);
        let members = [
            ("container", own.clone()),
            ("initContainers", others.collect()),
            ("volumes", Value::from_iter([scratch])),
        ];
        (*name, own.with(Value::mapping(members)))
    };
    containers.iter().map(pod).collect()
}

fn container(service: &Value, volumes: &Value, project: &str) -> Value {
    let mount = |(target, it): (&String, &Value)| {
        let members = [
            ("mountPath", target.as_str().into()),
            ("readOnly", it.get("read_only").clone()),
            ("subPath", it.at("volume.subpath").clone()),
        ];
        Some(Value::mapping(members).and("name", volume_name(it, volumes, project)?.as_str().into()))
    };
    let from_file = || Value::from_iter([Value::mapping([("configMapRef", Value::mapping([]))])]);
    let members = [
        ("image", service.get("image").clone()),
        ("command", words(service.get("entrypoint"))),
        ("args", words(service.get("command"))),
        ("env", service.get("env").clone()),
        ("envFrom", service.get("env_file").exists().then(from_file).unwrap_or_default()),
        ("volumeMounts", service.get("mounts").members().filter_map(mount).collect()),
    ];
    service.with(Value::mapping(members))
}

/// As Docker knows it, so that another name is other data. `None` for an anonymous volume.
fn volume_name(mount: &Value, volumes: &Value, project: &str) -> Option<String> {
    let source = mount.get("source");
    let declared = volumes.get(source.str());
    if mount.get("type").str() == "tmpfs" || declared.at("driver_opts.type").str() == "tmpfs" {
        return Some("tmpfs".to_owned());
    } else if mount.get("type").str() == "bind" {
        return Some(format!("./{}", tidy(Path::new(source.text()?)).display()));
    }
    let own = declared.get("name").text().or(declared.at("external.name").text());
    let own = own.or(source.text().filter(|_| declared.get("external").is_true()));
    let project = project.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c), "");
    Some(own.map_or(format!("{project}_{}", source.text()?), str::to_owned))
}

/// A text is split as a shell would split it.
fn words(command: &Value) -> Value {
    let split = command.text().and_then(shlex::split);
    split.map_or(command.clone(), |words| words.iter().map(|word| Value::from(word.as_str())).collect())
}
