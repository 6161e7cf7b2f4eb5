//! No data, no rule: whether a server's files outlive it, and where they are.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::clients::command_line;
use crate::carriers::{Setting, View};
use crate::object::{Node, Segment, Type};
use crate::policy::format::system::Data;

const EPHEMERAL_VOLUMES: [&str; 6] = ["emptyDir", "ephemeral", "configMap", "secret", "projected", "downwardAPI"];
/// In charts that describe whole pods, these keys lead from a release's settings to its containers.
const POD_KEYS: [&str; 4] = ["controllers", "containers", "sidecars", "additionalContainers"];

pub enum Storage {
    /// It goes with the pod.
    Ephemeral,
    /// Named so that another claim, or another folder of it, has another name. Only names of one sort compare.
    Volume { sort: &'static str, name: String },
    /// Taken to last.
    Unknown,
}

struct Mount<'a> {
    point: Cow<'a, str>,
    /// The volume and the folder in it, if it lasts.
    name: Option<String>,
}

pub fn of(data: &Data, setting: Setting<'_>) -> Storage {
    match setting {
        Setting::Container { container, volumes } => among(&of_container(container, volumes), data, setting, "mount"),
        Setting::Values(view) => in_values(view, data),
        Setting::Bare => Storage::Unknown,
    }
}

fn among(mounts: &[Mount<'_>], data: &Data, setting: Setting<'_>, sort: &'static str) -> Storage {
    let env = setting.get("env");
    let variable = |name: &String| env.find_item("name", name).map_or(env.get(name), |(_, it)| it.get("value")).str();
    let named = data.variables.iter().filter_map(variable).map(|it| PathBuf::from_iter(Path::new(&*it).components()));
    let moved_to = Vec::from_iter(named.filter(|folder| data.paths.iter().all(|default| folder != Path::new(default))));
    let folders = match moved_to.is_empty() {
        true => Vec::from_iter(data.paths.iter().map(Path::new)),
        false => moved_to.iter().map(PathBuf::as_path).collect(),
    };
    let holds_data = |mount: &Mount<'_>| folders.iter().any(|folder| folder.starts_with(&*mount.point));
    let holds_part = |mount: &Mount<'_>| folders.iter().any(|folder| Path::new(&*mount.point).starts_with(folder));
    // A flag or a configuration file may have moved the data. A command that names no volume is some script.
    let (has_command, line) = (setting.get("command").exists(), command_line(setting));
    let lasting = |is_holder: &dyn Fn(&Mount<'_>) -> bool| {
        BTreeSet::from_iter(mounts.iter().filter(|mount| is_holder(mount)).filter_map(|mount| mount.name.as_deref()))
    };
    // A volume for a part, such as the write-ahead log, counts only if none lasts for the whole.
    let names = match lasting(&holds_data) {
        whole if !whole.is_empty() => whole,
        _ if mounts.iter().any(|mount| holds_data(mount) || holds_part(mount)) => lasting(&holds_part),
        _ => lasting(&|mount| !has_command || line.contains(&*mount.point)),
    };
    if names.is_empty() {
        Storage::Ephemeral
    } else {
        Storage::Volume { sort, name: format!("{names:?} {moved_to:?}") }
    }
}

fn of_container<'a>(container: Node<'a>, volumes: Node<'a>) -> Vec<Mount<'a>> {
    let volumes: HashMap<_, _> = volumes.parts(Type::List).filter_map(|it| Some((it.get("name").str()?, it))).collect();
    let read = |mount: Node<'a>| {
        let name = mount.get("name").str()?;
        // A name that no volume has is that of a claim template.
        let volume = volumes.get(&name).copied().unwrap_or_default();
        let own =
            ["persistentVolumeClaim.claimName", "hostPath.path", "nfs.path"].iter().find_map(|it| volume.at(it).str());
        let lasts = !EPHEMERAL_VOLUMES.iter().any(|kind| volume.get(kind).exists());
        let name = lasts.then(|| format!("{} {}", own.unwrap_or(name), mount.get("subPath").json()));
        Some(Mount { point: mount.get("mountPath").str()?, name })
    };
    container.get("volumeMounts").parts(Type::List).filter_map(read).collect()
}

fn is_ephemeral(volume: &View<'_>) -> bool {
    volume.is_switched_off() || volume.node_at("type").str().is_some_and(|kind| EPHEMERAL_VOLUMES.contains(&&*kind))
}

fn in_values(view: &View<'_>, data: &Data) -> Storage {
    let is_pod_key = |segment: &Segment| segment.as_key().is_some_and(|key| POD_KEYS.contains(&key));
    let depth = view.path.iter().position(is_pod_key).unwrap_or(view.path.len());
    let release = view.ancestor(depth);
    let mut places =
        ["persistence", "primary.persistence", "master.persistence"].into_iter().map(|keys| release.at(keys));
    let persistence = places.find(|place| place.node().exists());
    if view.path.get(depth).and_then(Segment::as_key) == Some("controllers") {
        let templates = view.ancestor(depth + 2).at("statefulset.volumeClaimTemplates");
        let volumes = Vec::from_iter(persistence.iter().chain([&templates]).flat_map(View::children));
        let mounts = Vec::from_iter(volumes.iter().flat_map(|(name, volume)| of_controller(view, depth, name, volume)));
        let is_unsaid = view.is_partial() || (volumes.is_empty() && !data.is_often_cache);
        return match among(&mounts, data, Setting::Values(view), "controller") {
            Storage::Ephemeral if is_unsaid => Storage::Unknown,
            storage => storage,
        };
    }
    // It describes one volume, or has one under each key.
    let mut volumes = Vec::from_iter(persistence.iter().flat_map(View::children).map(|(_, volume)| volume));
    if volumes.is_empty() || volumes.iter().any(|volume| volume.node().kind() != Type::Mapping) {
        volumes = Vec::from_iter(persistence);
    }
    if !volumes.is_empty() && volumes.iter().all(is_ephemeral) && !release.mentions("volumeClaimTemplates") {
        return Storage::Ephemeral;
    }
    let of_volumes = volumes.iter().flat_map(|volume| ["existingClaim", "subPath"].map(|key| volume.node_at(key)));
    let of_release = release.children_where(|key, _| key.ends_with("ameOverride") || key.ends_with("DataDir"));
    let names = of_volumes.chain(of_release.iter().map(|(_, value)| value.node())).filter_map(Node::str);
    Storage::Volume { sort: "values", name: Vec::from_iter(names.filter(|name| !name.is_empty())).join(" ") }
}

/// In the chart library whose values go `controllers.NAME.containers.NAME`, a volume lists where it is mounted.
fn of_controller<'a>(container: &View<'a>, depth: usize, name: &str, volume: &View<'a>) -> Vec<Mount<'a>> {
    let [controller, own] = [1, 3].map(|step| Vec::from_iter(container.path.get(depth + step).cloned()));
    let (global, advanced) = (volume.node_at("globalMounts"), volume.node_at("advancedMounts"));
    // A claim template belongs to one controller, and so names only containers.
    let mut mounts =
        [global, advanced.follow(&controller).follow(&own), advanced.follow(&own)].map(Node::items).concat();
    mounts.extend((!global.exists() && !advanced.exists()).then(|| volume.node()));
    let claim = volume.node_at("existingClaim").str().map_or(name.to_owned(), Cow::into_owned);
    let read = |mount: Node<'a>| Mount {
        point: ["path", "mountPath"]
            .iter()
            .find_map(|key| mount.get(key).str())
            .unwrap_or_else(|| format!("/{name}").into()),
        name: (!is_ephemeral(volume)).then(|| format!("{claim} {}", mount.get("subPath").json())),
    };
    mounts.into_iter().map(read).collect()
}
