apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: talos
spec:
  systems:
    - name: talos
      title: Talos Linux
      summary: >-
        Talos is tested one minor at a time. Its installer refuses a host that is too old, which since 1.10 means more than two
        minors behind, and a host that is more than one minor ahead. Each minor takes a fixed range of Kubernetes.
      sources:
        - https://github.com/siderolabs/talos/tree/main/pkg/machinery/compatibility
        - https://github.com/siderolabs/talos/blob/main/cmd/installer/pkg/install/preflight.go
        - https://docs.siderolabs.com/talos/latest/configure-your-talos-cluster/lifecycle-management/upgrading-talos
      checked: "2026-12-29"
      releases: ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6", "1.7", "1.8", "1.9", "1.10", "1.11", "1.12", "1.13", "1.14",
        "1.15"]
      limits:
        - Neither a TalosUpgrade nor a Plan shows what the nodes run, so a step starts from the version written before.
        - A node that an annotation pins to another version is not seen.
        - A Plan is recognised only if it passes its version to talosctl upgrade or to tnu as an argument.
        - Variables in an encrypted talenv file are not read.
        - A talosctl version that a Renovate comment marks as Talos is judged as if nodes ran it.
        - The bounds for 1.15 were read before its release.
      images:
        - repositories:
            - siderolabs/installer
            - siderolabs/installer-base
            - metal-installer/*
            - metal-installer-secureboot/*
            - installer-secureboot/*
            - aws-installer/*
            - azure-installer/*
            - gcp-installer/*
            - hcloud-installer/*
            - nocloud-installer/*
            - openstack-installer/*
            - oracle-installer/*
            - vmware-installer/*
            - nocloud-installer-secureboot/*
        # The image factory's oldest path is a common word, so only tags that look like Talos's are read.
        - repositories: [installer/*]
          pattern: '^v(1\.\d+\.\d+)'
      resources:
        - resource: {group: tuppr.home-operations.com, kind: TalosUpgrade, plural: talosupgrades, scope: Cluster}
          version: spec.talos.version
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when:
            - {path: spec.upgrade.image, contains: [talosctl]}
            - {path: "spec.upgrade.args[*]", equals: [upgrade]}
            - {path: "spec.upgrade.args[*]", contains: [SYSTEM_UPGRADE_PLAN_LATEST_VERSION]}
          version: spec.version
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when:
            - {path: spec.upgrade.image, contains: ["/tnu:", "/tnu@"]}
            - {path: "spec.upgrade.args[*]", contains: [SYSTEM_UPGRADE_PLAN_LATEST_VERSION]}
          version: spec.version
      files:
        - {glob: talconfig.yaml, version: talosVersion, variables: [talenv.yaml, talenv.yml]}
        - {glob: talconfig.yml, version: talosVersion, variables: [talenv.yaml, talenv.yml]}
      # The talos_version of a machine configuration is only its format.
      terraform:
        - {resources: [talos_machine], image: image}
        - {resources: [data.talos_image_factory_urls], version: talos_version}
        - resources: [data.talos_machine_configuration, talos_machine_configuration_apply]
          image: config_patches[*].machine.install.image
      projects: [siderolabs/talos]
      upgrades:
        - {maxMinors: 1, strength: Recommended}
        # The installer skips its check on the oldest hosts, so the first bounds are only stated.
        - {to: ">=1.2", needs: ">=1.0", strength: Documented}
        - {to: ">=1.5", needs: ">=1.2", strength: Documented}
        - {to: ">=1.6", needs: ">=1.3", strength: Documented}
        - {to: ">=1.7", needs: ">=1.4", strength: Enforced}
        - {to: ">=1.8", needs: ">=1.5", strength: Enforced}
        - {to: ">=1.9", needs: ">=1.8", strength: Enforced}
        - {to: ">=1.11", needs: ">=1.9", strength: Enforced}
        - {to: ">=1.12", needs: ">=1.10", strength: Enforced}
        - {to: ">=1.13", needs: ">=1.11", strength: Enforced}
        - {to: ">=1.14", needs: ">=1.12", strength: Enforced}
        - {to: ">=1.15", needs: ">=1.13", strength: Enforced}
      downgrades:
        - {maxMinors: 1, to: ">=1.3", strength: Enforced, way: go back one minor at a time}
        - {maxMinors: 0, strength: Unconfirmed, way: check that the older release accepts the machine configuration}
      fits:
        - with: talos-kubernetes
          strength: Enforced
          sources:
            - https://github.com/siderolabs/talos/tree/main/pkg/machinery/compatibility
            - https://docs.siderolabs.com/talos/v1.13/getting-started/support-matrix
          checked: "2026-12-29"
          # The installer checks this from 1.3 to 1.10. From 1.11, upgrade-k8s and the validation of a configuration do.
          rows:
            - {of: "1.2", takes: "1.23 - 1.25"}
            - {of: "1.3", takes: "1.24 - 1.26"}
            - {of: "1.4", takes: "1.25 - 1.27"}
            - {of: "1.5", takes: "1.26 - 1.28"}
            - {of: "1.6", takes: "1.24 - 1.29"}
            - {of: "1.7", takes: "1.25 - 1.30"}
            - {of: "1.8", takes: "1.26 - 1.31"}
            - {of: "1.9", takes: "1.27 - 1.32"}
            - {of: "1.10", takes: "1.28 - 1.33"}
            - {of: "1.11", takes: "1.29 - 1.34"}
            - {of: "1.12", takes: "1.30 - 1.35"}
            - {of: "1.13", takes: "1.31 - 1.36"}
            - {of: "1.14", takes: "1.32 - 1.37"}
            - {of: "1.15", takes: "1.33 - 1.38"}
