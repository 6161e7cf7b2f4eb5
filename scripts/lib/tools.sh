# shellcheck shell=bash
# Finds the outside programs that the scripts use. Source it from the repository's root.

# The conda-forge builds that are installed when a program is not on PATH.
package_of() {
  case $1 in
    kube-apiserver | kube-controller-manager | kube-scheduler) echo "kubernetes-server=${KUBERNETES_VERSION:-1.34.3}" ;;
    kubectl) echo "kubernetes-client=${KUBERNETES_VERSION:-1.34.3}" ;;
    etcd) echo etcd=3.4.16 ;;
    helm) echo kubernetes-helm=4.2.0 ;;
    kustomize) echo kustomize=5.8.1 ;;
    flux) echo flux=2.8.8 ;;
    helmfile) echo helmfile=1.5.2 ;;
    tofu) echo opentofu=1.11.5 ;;
    terragrunt) echo terragrunt=1.0.6 ;;
    docker-compose) echo docker-compose=5.5.1 ;;
    argocd) echo argocd-cli=3.4.3 ;;
    redis-server) echo redis-server=8.8.0 ;;
    opa) echo opa=1.17.0 ;;
    conftest) echo conftest=0.68.0 ;;
    actionlint) echo actionlint=1.7.12 ;;
    shellcheck) echo shellcheck=0.11.0 ;;
    openssl) echo openssl=3 ;;
    valgrind) echo valgrind=3.27.1 ;;
    # Its package brings the other two.
    buildah | runc | jq) echo buildah=1.43.0 ;;
    *) return 1 ;;
  esac
}

target_dir=${CARGO_TARGET_DIR:-$PWD/target}
[[ $target_dir == /* ]] || target_dir=$PWD/$target_dir

# What conda-forge lacks is unpacked from the system's own package, which needs no root.
#   unpack_tool PROGRAM FOLDER [OTHER-PACKAGE]
unpack_tool() {
  local prefix=$target_dir/tools/$1
  local apt=(apt-get -qq -o "Dir::State::lists=$prefix/lists" -o "Dir::Cache=$prefix/cache")
  tool_folder=$prefix/$2
  if [[ ! -x $tool_folder/$1 ]] && command -v apt-get >/dev/null; then
    echo "unpacking $1 under $target_dir/tools" >&2
    mkdir -p "$prefix/lists/partial" "$prefix/cache"
    (
      cd "$prefix" && "${apt[@]}" update
      { "${apt[@]}" download "$1" 2>/dev/null || "${apt[@]}" download "${3:-$1}"; } && dpkg --extract ./*.deb .
    ) >&2 || true
  fi
  [[ -x $tool_folder/$1 ]]
}

# Installs a program's package under target/ unless it is there, and sets $tool_folder.
install_tool() {
  local package prefix
  case $1 in
    # Older releases have it in the server's package.
    promtool) unpack_tool promtool usr/bin prometheus; return ;;
    netavark) unpack_tool netavark usr/lib/podman; return ;;
  esac
  package=$(package_of "$1") || return 1
  prefix=$target_dir/tools/${package/=/-}
  tool_folder=$prefix/bin
  if [[ ! -x $tool_folder/$1 ]] && command -v micromamba >/dev/null; then
    echo "installing $package under $target_dir/tools" >&2
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 || true
  fi
  [[ -x $tool_folder/$1 ]]
}

# GitHub's runners come with Helm 3, which lacks flags that the tests use.
is_usable() {
  command -v "$1" >/dev/null && [[ $1 != helm || $(helm version --short 2>/dev/null) == v4.* ]]
}

# Puts the programs on PATH, installing those that are missing or too old.
# Fails, with their names in $missing_tools, if some cannot be had.
ensure_tools() {
  local tool
  missing_tools=
  for tool in "$@"; do
    is_usable "$tool" && continue
    if ! install_tool "$tool"; then
      missing_tools="${missing_tools:+$missing_tools }$tool"
    elif command -v "$tool" >/dev/null; then
      PATH=$tool_folder:$PATH
    else
      PATH=$PATH:$tool_folder
    fi
  done
  [[ -z $missing_tools ]]
}

# Runs a command in a new network namespace that has only loopback.
isolated() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --net --map-root-user sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' sh "$@"
}

# Says loudly what was left out for lack of $missing_tools.
warn_left_out() {
  cat >&2 <<TEXT

================================================================================
LEFT OUT: $1
Missing:  $missing_tools
Put them on PATH, or install micromamba (https://mamba.readthedocs.io) and run
this again: it then installs them under target/.
================================================================================

TEXT
}
