//! No data, no rule: whether a server's files outlive it, and where they are.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::command;
use crate::carriers::{Setting, View};
use crate::object::{Node, Segment, Type};
use crate::policy::format::Data;

const EPHEMERAL_VOLUMES: [&str; 6] = ["emptyDir", "ephemeral", "configMap", "secret", "projected", "downwardAPI"];
/// In a command line, these lead to a configuration file.
const CONFIGURATION_WORDS: [&str; 4] = ["conf", ".cnf", ".yaml", " -f "];
/// In charts that describe whole pods, these keys lead from a release's settings to its containers.
const POD_KEYS: [&str; 4] = ["controllers", "containers", "sidecars", "additionalContainers"];

pub enum Storage {
    /// It goes with the pod.
    Ephemeral,
    /// Named so that another claim, or another folder of it, has another name. Only names of one sort compare.
    Volume { sort: &'static str, name: String, evidence: Evidence },
    /// Taken to last.
    Unknown,
}

/// What shows that the data is on a volume.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// It is mounted where the data is, or the values give this very image a volume.
    Own,
    /// It is mounted elsewhere, and the command line names it.
    Named,
    /// It is mounted elsewhere, where a configuration file or the entrypoint may have moved the data.
    Elsewhere,
    /// It is mounted elsewhere, and nothing suggests that the data was moved there.
    Slight,
    /// Compose mounts nothing there, and so Docker makes a volume with no name if the image asks for one.
    Anonymous,
    /// The values leave it to the chart.
    Unsaid,
}

pub struct Mount<'a> {
    pub point: Cow<'a, str>,
    /// The volume and the folder in it, if it lasts.
    name: Option<String>,
    is_read_only: bool,
}

type IsHolder<'f> = &'f dyn Fn(&Mount<'_>) -> bool;

/// `mounts` are those of the setting. `is_known_cache` says that its chart gives it no volume unasked.
pub fn of(data: &Data, setting: Setting<'_>, mounts: Option<&[Mount<'_>]>, is_known_cache: bool) -> Storage {
    match (setting, mounts) {
        (Setting::Values(view), Some(mounts)) => match among(mounts, data, setting, "controller") {
            Storage::Ephemeral if view.is_partial() => Storage::Unknown,
            Storage::Ephemeral if !data.is_often_cache && controller_volumes(view).is_empty() => Storage::Unknown,
            storage => storage,
        },
        (Setting::Values(view), None) => in_values(view, is_known_cache && !view.is_partial()),
        (_, Some(mounts)) => among(mounts, data, setting, "mount"),
        (_, None) => Storage::Unknown,
    }
}

/// `None` unless the files describe the container's mounts.
pub fn mounts(setting: Setting<'_>) -> Option<Vec<Mount<'_>>> {
    match setting {
        Setting::Container { container, pod } => Some(of_container(container, pod.get("volumes"))),
        Setting::Values(view) if is_in_controller(view) => {
            let (depth, volumes) = (release_depth(view), controller_volumes(view));
            Some(volumes.iter().flat_map(|(name, volume)| of_controller(view, depth, name, volume)).collect())
        }
        Setting::Values(_) | Setting::Bare => None,
    }
}

/// How much of an image's path leads to the settings of the release, or the subchart, that runs it.
pub fn release_depth(view: &View<'_>) -> usize {
    let is_pod_key = |segment: &Segment| segment.as_key().is_some_and(|key| POD_KEYS.contains(&key));
    view.path.iter().position(is_pod_key).unwrap_or(view.path.len())
}

/// Whether an image stands under `controllers`, in a chart that describes whole pods.
pub fn is_in_controller(view: &View<'_>) -> bool {
    view.path.get(release_depth(view)).and_then(Segment::as_key) == Some("controllers")
}

/// The entry of an environment variable, in a list or in a mapping.
pub fn variable<'a>(setting: Setting<'a>, name: &str) -> Node<'a> {
    let env = setting.get("env");
    if env.kind() == Type::List { env.item("name", name) } else { env.get(name) }
}

fn among(mounts: &[Mount<'_>], data: &Data, setting: Setting<'_>, sort: &'static str) -> Storage {
    let entries = data.variables.iter().map(|name| variable(setting, name));
    let values = entries.filter_map(|entry| entry.str().or_else(|| entry.get("value").str()));
    let named = values.map(|it| PathBuf::from_iter(Path::new(&*it).components()));
    let moved_to = Vec::from_iter(named.filter(|folder| data.paths.iter().all(|default| folder != Path::new(default))));
    let mut folders = Vec::from_iter(moved_to.iter().map(PathBuf::as_path));
    if folders.is_empty() {
        folders.extend(data.paths.iter().map(Path::new));
    }
    let holds_data = |mount: &Mount<'_>| folders.iter().any(|folder| folder.starts_with(&*mount.point));
    let holds_part = |mount: &Mount<'_>| folders.iter().any(|folder| Path::new(&*mount.point).starts_with(folder));
    let line = command::words(setting).join(" ");
    let lasting = |is_holder: IsHolder<'_>| {
        BTreeSet::from_iter(mounts.iter().filter(|mount| is_holder(mount)).filter_map(|mount| mount.name.as_deref()))
    };
    let may_hold = |mount: &Mount<'_>| !mount.is_read_only && !Path::new(&*mount.point).starts_with("/etc");
    let has_scratch = mounts.iter().any(|mount| holds_data(mount) || holds_part(mount));
    let may_be_moved = !command::has_own(setting) || CONFIGURATION_WORDS.iter().any(|word| line.contains(word));
    let is_compose = matches!(setting, Setting::Container { pod, .. } if pod.get("container").exists());
    // A volume for a part, such as the write-ahead log, counts only if none lasts for the whole.
    let candidates: [(IsHolder<'_>, _); 4] = [
        (&holds_data, Evidence::Own),
        (&holds_part, Evidence::Own),
        (&|mount| !has_scratch && may_hold(mount) && line.contains(&*mount.point), Evidence::Named),
        (&may_hold, if may_be_moved && !has_scratch { Evidence::Elsewhere } else { Evidence::Slight }),
    ];
    match candidates.into_iter().map(|(is_holder, evidence)| (lasting(is_holder), evidence)).find(
        |(names, evidence)| !names.is_empty() && (!is_compose || matches!(evidence, Evidence::Own | Evidence::Named)),
    ) {
        Some((names, evidence)) => Storage::Volume { sort, name: format!("{names:?} {moved_to:?}"), evidence },
        None if is_compose && !has_scratch => {
            Storage::Volume { sort, name: String::new(), evidence: Evidence::Anonymous }
        }
        None => Storage::Ephemeral,
    }
}

fn of_container<'a>(container: Node<'a>, volumes: Node<'a>) -> Vec<Mount<'a>> {
    let volumes: HashMap<_, _> = volumes.items().filter_map(|it| Some((it.get("name").str()?, it))).collect();
    let read = |mount: Node<'a>| {
        let name = mount.get("name").str()?;
        // A name that no volume has is that of a claim template.
        let volume = volumes.get(&name).copied().unwrap_or_default();
        let own =
            ["persistentVolumeClaim.claimName", "hostPath.path", "nfs.path"].iter().find_map(|it| volume.at(it).str());
        let lasts = !EPHEMERAL_VOLUMES.iter().any(|kind| volume.get(kind).exists());
        let name = lasts.then(|| format!("{} {}", own.unwrap_or(name), mount.get("subPath").json()));
        Some(Mount { point: mount.get("mountPath").str()?, name, is_read_only: mount.get("readOnly").is_true() })
    };
    container.get("volumeMounts").items().filter_map(read).collect()
}

fn is_ephemeral(volume: &View<'_>) -> bool {
    volume.is_switched_off() || volume.get("type").str().is_some_and(|kind| EPHEMERAL_VOLUMES.contains(&&*kind))
}

fn persistence_of<'a>(release: &View<'a>) -> Option<View<'a>> {
    let keys = ["persistence", "primary.persistence", "master.persistence", "persistentVolume"];
    keys.into_iter().map(|keys| release.at(keys)).find(|place| place.node().exists())
}

fn controller_volumes<'a>(container: &View<'a>) -> Vec<(Cow<'a, str>, View<'a>)> {
    let depth = release_depth(container);
    let templates = container.ancestor(depth + 2).at("statefulset.volumeClaimTemplates");
    persistence_of(&container.ancestor(depth)).iter().chain([&templates]).flat_map(View::children).collect()
}

fn in_values(view: &View<'_>, is_known_cache: bool) -> Storage {
    let release = view.ancestor(release_depth(view));
    let persistence = persistence_of(&release);
    let evidence = match persistence {
        Some(_) if release.path.len() == view.path.len() => Evidence::Own,
        Some(_) => Evidence::Elsewhere,
        None if is_known_cache => return Storage::Ephemeral,
        None => Evidence::Unsaid,
    };
    // It describes one volume, or has one under each key.
    let mut volumes = Vec::from_iter(persistence.iter().flat_map(View::children).map(|(_, volume)| volume));
    if volumes.is_empty() || volumes.iter().any(|volume| volume.node().kind() != Type::Mapping) {
        volumes = Vec::from_iter(persistence);
    }
    if !volumes.is_empty() && volumes.iter().all(is_ephemeral) && !release.mentions("volumeClaimTemplates") {
        return Storage::Ephemeral;
    }
    let of_volumes = volumes.iter().flat_map(|volume| ["existingClaim", "subPath"].map(|key| volume.get(key)));
    let of_release = release.children_where(|key, _| key.ends_with("ameOverride") || key.ends_with("DataDir"));
    let mut names = of_volumes.chain(of_release.iter().map(|(_, value)| value.node())).filter_map(Node::text);
    Storage::Volume { sort: "values", name: names.join(" "), evidence }
}

/// In the chart library whose values go `controllers.NAME.containers.NAME`, a volume lists where it is mounted.
fn of_controller<'a>(container: &View<'a>, depth: usize, name: &str, volume: &View<'a>) -> Vec<Mount<'a>> {
    let [controller, own] = [1, 3].map(|step| Vec::from_iter(container.path.get(depth + step).cloned()));
    let (global, advanced) = (volume.get("globalMounts"), volume.get("advancedMounts"));
    // A claim template belongs to one controller, and so names only containers.
    let lists = [global, advanced.follow(&controller).follow(&own), advanced.follow(&own)];
    let mut mounts = lists.into_iter().flat_map(Node::items).collect_vec();
    mounts.extend((!global.exists() && !advanced.exists()).then(|| volume.node()));
    let claim = volume.get("existingClaim").str().map_or(name.to_owned(), Cow::into_owned);
    let point = |mount: Node<'a>| mount.get("path").str().or_else(|| mount.get("mountPath").str());
    let read = |mount: Node<'a>| Mount {
        point: point(mount).unwrap_or_else(|| format!("/{name}").into()),
        name: (!is_ephemeral(volume)).then(|| format!("{claim} {}", mount.get("subPath").json())),
        is_read_only: mount.get("readOnly").is_true(),
    };
    mounts.into_iter().map(read).collect()
}
