apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: talos-kubernetes
spec:
  presets: [talos-kubernetes]
  cases:
    - name: a patch
      image: {from: "ghcr.io/siderolabs/kubelet:v1.35.0", to: "ghcr.io/siderolabs/kubelet:v1.35.4"}
      expect: {matched: true}
    - name: the next minor
      image: {from: "ghcr.io/siderolabs/kubelet:v1.35.4", to: "ghcr.io/siderolabs/kubelet:v1.36.0"}
      expect: {matched: true}
    - name: a skip
      image: {from: "ghcr.io/siderolabs/kubelet:v1.33.4", to: "ghcr.io/siderolabs/kubelet:v1.35.0"}
      expect: {errors: [version-skip], says: ["via 1.34"], matched: true}
    - name: a minor back
      image: {from: "ghcr.io/siderolabs/kubelet:v1.34.0", to: "ghcr.io/siderolabs/kubelet:v1.33.4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "ghcr.io/siderolabs/kubelet:v1.34.3", to: "ghcr.io/siderolabs/kubelet:v1.34.1"}
      expect: {matched: true}
    - name: another variant of the image
      image: {from: "ghcr.io/siderolabs/kubelet:v1.34.3-fat", to: "ghcr.io/siderolabs/kubelet:v1.35.0-slim"}
      expect: {matched: true}
    - name: the next minor, past the newest known
      image: {from: "ghcr.io/siderolabs/kubelet:v1.38.2", to: "ghcr.io/siderolabs/kubelet:v1.39.0"}
      expect: {matched: true}
    - name: a skip from the image's former name
      image: {from: "ghcr.io/talos-systems/kubelet:v1.22.4", to: "ghcr.io/siderolabs/kubelet:v1.24.0"}
      expect: {errors: [version-skip], matched: true}
    - name: another kubelet image
      image: {from: "registry.example.com/acme/kubelet:v1.30.0", to: "registry.example.com/acme/kubelet:v1.34.0"}
      expect: {matched: false}
    - name: the next minor in a KubernetesUpgrade
      old: &tuppr
        apiVersion: tuppr.home-operations.com/v1alpha1
        kind: KubernetesUpgrade
        metadata: {name: a}
        spec: {kubernetes: {version: v1.34.3}}
      patch: {spec: {kubernetes: {version: v1.35.0}}}
      expect: {matched: true}
    - name: a skip in a KubernetesUpgrade
      old: *tuppr
      patch: {spec: {kubernetes: {version: v1.36.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a minor back in a KubernetesUpgrade
      old: *tuppr
      patch: {spec: {kubernetes: {version: v1.33.4}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a skip that never ran is mended
      old: &stuck
        apiVersion: tuppr.home-operations.com/v1alpha1
        kind: KubernetesUpgrade
        metadata: {name: a}
        spec: {kubernetes: {version: v1.36.0}}
        status: {currentVersion: v1.34.3}
      patch: {spec: {kubernetes: {version: v1.35.4}}}
      expect: {matched: true}
    - name: a further step from a skip that never ran
      old: *stuck
      patch: {spec: {kubernetes: {version: v1.37.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: the next minor in a Plan
      old: &plan
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.33.4
          upgrade:
            image: "ghcr.io/siderolabs/talosctl:v1.11.2"
            args: ["--nodes=$(NODE_IP)", upgrade-k8s, "--to=$(SYSTEM_UPGRADE_PLAN_LATEST_VERSION)"]
      patch: {spec: {version: v1.34.1}}
      expect: {matched: true}
    - name: the next minor in a Plan, with no v
      old: *plan
      patch: {spec: {version: 1.34.1}}
      expect: {matched: true}
    - name: a skip in a Plan
      old: *plan
      patch: {spec: {version: v1.35.0}}
      expect: {errors: [version-skip], matched: true}
    - name: a Plan that upgrades Talos
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.10.5
          upgrade:
            image: "ghcr.io/siderolabs/talosctl:v1.11.2"
            args: ["--nodes=$(NODE_IP)", upgrade, "--image=registry.example.com/os:$(SYSTEM_UPGRADE_PLAN_LATEST_VERSION)"]
      patch: {spec: {version: v1.13.0}}
      expect: {matched: false}
    - name: a Plan whose version is the tag of talosctl
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec: {version: v1.10.5, upgrade: {image: ghcr.io/siderolabs/talosctl, args: [upgrade-k8s, "--to=1.33.4"]}}
      patch: {spec: {version: v1.12.0}}
      expect: {matched: false}
    - name: a skip that upgrade-k8s refuses in Terraform
      terraform:
        code: |
          resource "talos_cluster" "a" {
            kubernetes_version = "$VERSION"
          }
        from: "v1.32.1"
        to: "v1.34.1"
      expect: {warnings: [version-skip], matched: true}
    - name: a skip that nothing refuses in Terraform
      terraform:
        code: |
          data "talos_machine_configuration" "a" {
            machine_type = "controlplane"
            kubernetes_version = "$VERSION"
          }
        from: "v1.32.1"
        to: "v1.34.1"
      expect: {errors: [version-skip], matched: true}
