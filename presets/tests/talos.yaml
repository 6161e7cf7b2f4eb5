apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: talos
spec:
  presets: [talos, talos-kubernetes]
  cases:
    - name: a patch
      image: {from: "ghcr.io/siderolabs/installer:v1.12.1", to: "ghcr.io/siderolabs/installer:v1.12.6"}
      expect: {matched: true}
    - name: the next minor
      image: {from: "ghcr.io/siderolabs/installer:v1.12.6", to: "ghcr.io/siderolabs/installer:v1.13.0"}
      expect: {matched: true}
    - name: 1.9 to 1.10
      image: {from: "ghcr.io/siderolabs/installer:v1.9.5", to: "ghcr.io/siderolabs/installer:v1.10.0"}
      expect: {matched: true}
    - name: a release candidate of the next minor
      image: {from: "ghcr.io/siderolabs/installer:v1.11.5", to: "ghcr.io/siderolabs/installer:v1.12.0-rc.0"}
      expect: {matched: true}
    - name: from a beta of the oldest host accepted
      image: {from: "ghcr.io/siderolabs/installer:v1.8.0-beta.1", to: "ghcr.io/siderolabs/installer:v1.9.0"}
      expect: {matched: true}
    - name: a patch back
      image: {from: "ghcr.io/siderolabs/installer:v1.13.4", to: "ghcr.io/siderolabs/installer:v1.13.2"}
      expect: {matched: true}
    - name: a minor back
      image: {from: "ghcr.io/siderolabs/installer:v1.13.0", to: "ghcr.io/siderolabs/installer:v1.12.1"}
      expect: {warnings: [version-rollback], matched: true}
    - name: two minors back
      image: {from: "ghcr.io/siderolabs/installer:v1.13.0", to: "ghcr.io/siderolabs/installer:v1.11.6"}
      expect: {errors: [version-downgrade], matched: true}
    - name: two minors back, to an installer with no check
      image: {from: "ghcr.io/siderolabs/installer:v1.4.8", to: "ghcr.io/siderolabs/installer:v1.2.9"}
      expect: {warnings: [version-rollback], matched: true}
    - name: two minors
      image: {from: "ghcr.io/siderolabs/installer:v1.11.1", to: "ghcr.io/siderolabs/installer:v1.13.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: three minors
      image: {from: "ghcr.io/siderolabs/installer:v1.10.5", to: "ghcr.io/siderolabs/installer:v1.13.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the first minors
      image: {from: "ghcr.io/siderolabs/installer:v1.0.6", to: "ghcr.io/siderolabs/installer:v1.1.2"}
      expect: {matched: true}
    - name: the oldest host that 1.4 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.0.0", to: "ghcr.io/siderolabs/installer:v1.4.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: the oldest host that 1.5 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.2.0", to: "ghcr.io/siderolabs/installer:v1.5.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.5
      image: {from: "ghcr.io/siderolabs/installer:v1.1.2", to: "ghcr.io/siderolabs/installer:v1.5.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the oldest host that 1.6 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.3.0", to: "ghcr.io/siderolabs/installer:v1.6.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.6
      image: {from: "ghcr.io/siderolabs/installer:v1.2.2", to: "ghcr.io/siderolabs/installer:v1.6.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the oldest host that 1.7 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.4.0", to: "ghcr.io/siderolabs/installer:v1.7.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.7
      image: {from: "ghcr.io/siderolabs/installer:v1.3.2", to: "ghcr.io/siderolabs/installer:v1.7.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the oldest host that 1.8 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.5.0", to: "ghcr.io/siderolabs/installer:v1.8.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.8
      image: {from: "ghcr.io/siderolabs/installer:v1.4.2", to: "ghcr.io/siderolabs/installer:v1.8.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the oldest host that 1.9 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.8.0", to: "ghcr.io/siderolabs/installer:v1.9.0"}
      expect: {matched: true}
    - name: a host too old for 1.9
      image: {from: "ghcr.io/siderolabs/installer:v1.7.2", to: "ghcr.io/siderolabs/installer:v1.9.0"}
      expect: {errors: [version-skip], says: ["via 1.8"], matched: true}
    - name: the oldest host that 1.10 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.8.0", to: "ghcr.io/siderolabs/installer:v1.10.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.10
      image: {from: "ghcr.io/siderolabs/installer:v1.7.2", to: "ghcr.io/siderolabs/installer:v1.10.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the oldest host that 1.11 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.9.0", to: "ghcr.io/siderolabs/installer:v1.11.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.11
      image: {from: "ghcr.io/siderolabs/installer:v1.8.2", to: "ghcr.io/siderolabs/installer:v1.11.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the oldest host that 1.12 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.10.0", to: "ghcr.io/siderolabs/installer:v1.12.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.12
      image: {from: "ghcr.io/siderolabs/installer:v1.9.2", to: "ghcr.io/siderolabs/installer:v1.12.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the oldest host that 1.14 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.12.0", to: "ghcr.io/siderolabs/installer:v1.14.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.14
      image: {from: "ghcr.io/siderolabs/installer:v1.11.2", to: "ghcr.io/siderolabs/installer:v1.14.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the oldest host that 1.15 accepts
      image: {from: "ghcr.io/siderolabs/installer:v1.13.0", to: "ghcr.io/siderolabs/installer:v1.15.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a host too old for 1.15
      image: {from: "ghcr.io/siderolabs/installer:v1.12.2", to: "ghcr.io/siderolabs/installer:v1.15.0"}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in the factory's installer
      image: {from: "factory.talos.dev/installer/0a1b2c:v1.10.5", to: "factory.talos.dev/installer/0a1b2c:v1.13.0"}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in the factory's installer-secureboot
      image:
        from: "factory.talos.dev/installer-secureboot/0a1b2c:v1.10.5"
        to: "factory.talos.dev/installer-secureboot/0a1b2c:v1.13.0"
      expect: {errors: [version-skip], matched: true}
    - name: a skip in the factory's metal-installer
      image:
        from: "factory.talos.dev/metal-installer/0a1b2c:v1.10.5"
        to: "factory.talos.dev/metal-installer/0a1b2c:v1.13.0"
      expect: {errors: [version-skip], matched: true}
    - name: a skip in the factory's metal-installer-secureboot
      image:
        from: "factory.talos.dev/metal-installer-secureboot/0a1b2c:v1.10.5"
        to: "factory.talos.dev/metal-installer-secureboot/0a1b2c:v1.13.0"
      expect: {errors: [version-skip], matched: true}
    - name: a skip in the factory's nocloud-installer
      image:
        from: "factory.talos.dev/nocloud-installer/0a1b2c:v1.10.5"
        to: "factory.talos.dev/nocloud-installer/0a1b2c:v1.13.0"
      expect: {errors: [version-skip], matched: true}
    - name: the next minor with another schematic
      image: {from: "factory.talos.dev/installer/0a1b2c:v1.10.5", to: "factory.talos.dev/metal-installer/3d4e5f:v1.11.0"}
      expect: {matched: true}
    - name: the client
      image: {from: "ghcr.io/siderolabs/talosctl:v1.7.0", to: "ghcr.io/siderolabs/talosctl:v1.13.0"}
      expect: {matched: false}
    - name: another project's installer
      image: {from: "ghcr.io/acme/installer:v1.7.0", to: "ghcr.io/acme/installer:v1.13.0"}
      expect: {matched: false}
    - name: the next minor in a TalosUpgrade
      old: &tuppr
        apiVersion: tuppr.home-operations.com/v1alpha1
        kind: TalosUpgrade
        metadata: {name: a}
        spec: {talos: {version: v1.10.5}}
      patch: {spec: {talos: {version: v1.11.6}}}
      expect: {matched: true}
    - name: a skip in a TalosUpgrade
      old: *tuppr
      patch: {spec: {talos: {version: v1.13.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a minor back in a TalosUpgrade
      old: *tuppr
      patch: {spec: {talos: {version: v1.9.6}}}
      expect: {warnings: [version-rollback], matched: true}
    - name: the next minor in a Plan that runs talosctl
      old: &talosctl
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.10.5
          upgrade:
            image: "ghcr.io/siderolabs/talosctl:v1.11.2"
            args: ["--nodes=$(NODE_IP)", upgrade, "--image=registry.example.com/os:$(SYSTEM_UPGRADE_PLAN_LATEST_VERSION)"]
      patch: {spec: {version: v1.11.6}}
      expect: {matched: true}
    - name: a skip in a Plan that runs talosctl
      old: *talosctl
      patch: {spec: {version: v1.13.0}}
      expect: {errors: [version-skip], matched: true}
    - name: the next minor in a Plan that runs tnu
      old: &tnu
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.10.5
          upgrade: {image: "ghcr.io/jfroy/tnu:0.4.3", args: ["--tag=$(SYSTEM_UPGRADE_PLAN_LATEST_VERSION)"]}
      patch: {spec: {version: v1.11.6}}
      expect: {matched: true}
    - name: a skip in a Plan that runs tnu
      old: *tnu
      patch: {spec: {version: v1.13.0}}
      expect: {errors: [version-skip], matched: true}
    - name: a Plan that upgrades Kubernetes is held to that rule, not to Talos's
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.30.3
          upgrade:
            image: "ghcr.io/siderolabs/talosctl:v1.11.2"
            args: ["--nodes=$(NODE_IP)", upgrade-k8s, "--to=$(SYSTEM_UPGRADE_PLAN_LATEST_VERSION)"]
      patch: {spec: {version: v1.29.0}}
      expect: {errors: [version-downgrade], says: [etcd snapshot], matched: true}
    - name: a Plan that upgrades something else
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.7.0
          upgrade: {image: "registry.example.com/os-tool:1", args: [upgrade, "$(SYSTEM_UPGRADE_PLAN_LATEST_VERSION)"]}
      patch: {spec: {version: v1.13.0}}
      expect: {matched: false}
    - name: the next minor still takes the cluster's Kubernetes
      old: *tuppr
      patch: {spec: {talos: {version: v1.11.6}}}
      context:
        - &kubernetes
          apiVersion: tuppr.home-operations.com/v1alpha1
          kind: KubernetesUpgrade
          metadata: {name: kubernetes}
          spec: {kubernetes: {version: v1.29.0}}
      expect: {matched: true}
    - name: the next minor drops the cluster's Kubernetes
      old: *tuppr
      patch: {spec: {talos: {version: v1.11.6}}}
      context: [{<<: *kubernetes, spec: {kubernetes: {version: v1.28.15}}}]
      expect: {errors: [version-misfit], says: ["1.29"], matched: true}
    - name: the newest Kubernetes that Talos takes
      old: {<<: *kubernetes, spec: {kubernetes: {version: v1.32.4}}}
      patch: {spec: {kubernetes: {version: v1.33.5}}}
      context: [*tuppr]
      expect: {matched: true}
    - name: Kubernetes moves before Talos
      old: {<<: *kubernetes, spec: {kubernetes: {version: v1.33.5}}}
      patch: {spec: {kubernetes: {version: v1.34.0}}}
      context: [*tuppr]
      expect: {errors: [version-misfit], says: ["1.33"], matched: true}
    - name: a machine's image in Terraform
      terraform:
        code: |
          resource "talos_machine" "a" {
            image = "ghcr.io/siderolabs/installer:$VERSION"
          }
        from: "v1.10.5"
        to: "v1.13.0"
      expect: {warnings: [version-skip], matched: true}
    - name: a patch in Terraform
      terraform:
        code: |
          data "talos_machine_configuration" "a" {
            config_patches = [yamlencode({ machine = { install = { image = "ghcr.io/siderolabs/installer:$VERSION" } } })]
          }
        from: "v1.10.5"
        to: "v1.13.0"
      expect: {warnings: [version-skip], matched: true}
