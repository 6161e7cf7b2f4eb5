# shellcheck shell=bash
# Finds the outside programs that the scripts use. Source it from the repository's root.

# The conda-forge builds that are installed when a program is not on PATH.
package_of() {
  case $1 in
    kube-apiserver | kube-controller-manager) echo "kubernetes-server=${KUBERNETES_VERSION:-1.34.3}" ;;
    kubectl) echo kubernetes-client=1.34.3 ;;
    etcd) echo etcd=3.4.16 ;;
    helm) echo kubernetes-helm=4.2.0 ;;
    kustomize) echo kustomize=5.8.1 ;;
    opa) echo opa=1.17.0 ;;
    conftest) echo conftest=0.68.0 ;;
    actionlint) echo actionlint=1.7.12 ;;
    shellcheck) echo shellcheck=0.11.0 ;;
    openssl) echo openssl=3 ;;
    *) return 1 ;;
  esac
}

target_dir=${CARGO_TARGET_DIR:-$PWD/target}
[[ $target_dir == /* ]] || target_dir=$PWD/$target_dir

# Puts the programs on PATH, installing under target/ those that are missing.
# Fails, with their names in $missing_tools, if some cannot be had.
ensure_tools() {
  local tool package prefix
  missing_tools=
  for tool in "$@"; do
    command -v "$tool" >/dev/null && continue
    package=$(package_of "$tool") || package=
    prefix=$target_dir/tools/${package/=/-}
    if [[ -n $package && ! -x $prefix/bin/$tool ]] && command -v micromamba >/dev/null; then
      echo "installing $package under $target_dir/tools" >&2
      micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 || true
    fi
    if [[ -x $prefix/bin/$tool ]]; then
      PATH=$PATH:$prefix/bin
    else
      missing_tools="${missing_tools:+$missing_tools }$tool"
    fi
  done
  [[ -z $missing_tools ]]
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
