apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: authentik
spec:
  presets: [authentik]
  cases:
    - name: the next release, across a year
      image: {from: "ghcr.io/goauthentik/server:2025.12.4", to: "ghcr.io/goauthentik/server:2026.2.3"}
      expect: {matched: true}
    - name: the next release, three months on
      image: {from: "ghcr.io/goauthentik/server:2026.2.3", to: "ghcr.io/goauthentik/server:2026.5.6"}
      expect: {matched: true}
    - name: the next release, by tags with no patch
      image: {from: "ghcr.io/goauthentik/server:2026.5", to: "ghcr.io/goauthentik/server:2026.8"}
      expect: {matched: true}
    - name: a later patch
      image: {from: "ghcr.io/goauthentik/server:2026.8.1", to: "ghcr.io/goauthentik/server:2026.8.3"}
      expect: {matched: true}
    - name: there was no 2023.12
      image: {from: "ghcr.io/goauthentik/server:2023.10.7", to: "ghcr.io/goauthentik/server:2024.2.3"}
      expect: {matched: true}
    - name: a release is skipped
      image: {from: "ghcr.io/goauthentik/server:2026.2.1", to: "ghcr.io/goauthentik/server:2026.8.3"}
      expect: {errors: [version-skip], says: ["via 2026.5"], matched: true}
    - name: a release is skipped before the check came
      image: {from: "ghcr.io/goauthentik/server:2025.2.4", to: "ghcr.io/goauthentik/server:2025.6.4"}
      expect: {errors: [version-skip], says: ["via 2025.4"], matched: true}
    - name: an early release is skipped
      image: {from: "ghcr.io/goauthentik/server:2023.1.2", to: "ghcr.io/goauthentik/server:2023.3.1"}
      expect: {warnings: [version-skip], matched: true}
    - name: a release newer than any known
      image: {from: "ghcr.io/goauthentik/server:2026.8.3", to: "ghcr.io/goauthentik/server:2026.11.0"}
      expect: {warnings: [version-assumed], matched: true}
    - name: a release back
      image: {from: "ghcr.io/goauthentik/server:2026.5.6", to: "ghcr.io/goauthentik/server:2026.2.3"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "ghcr.io/goauthentik/server:2026.5.6", to: "ghcr.io/goauthentik/server:2026.5.5"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: an outpost
      image: {from: "ghcr.io/goauthentik/proxy:2025.2.4", to: "ghcr.io/goauthentik/proxy:2026.8.3"}
      expect: {matched: false}
    - name: the next release, by chart
      chart: {name: authentik, repository: "https://charts.goauthentik.io", from: "2023.8.3", to: "2023.10.2"}
      expect: {matched: true}
    - name: a skip, by chart
      chart: {name: authentik, repository: "https://charts.goauthentik.io", from: "2025.8.4", to: "2025.12.4"}
      expect: {errors: [version-skip], says: ["via 2025.10"], matched: true}
    - name: from the chart's own numbers
      chart: {name: authentik, repository: "https://charts.goauthentik.io", from: "5.2.1", to: "2022.3.1"}
      expect: {matched: true}
    - name: a tag in the values holds the version still
      chart:
        name: authentik
        repository: "https://charts.goauthentik.io"
        from: "2025.8.4"
        to: "2025.12.4"
        values: {global: {image: {tag: 2025.8.4}}}
      expect: {matched: true}
    - name: a skip that is allowed by a variable
      chart:
        name: authentik
        repository: "https://charts.goauthentik.io"
        from: "2026.2.1"
        to: "2026.8.3"
        values: {global: {env: [{name: AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES, value: "true"}]}}
      expect: {matched: true}
    - name: a skip in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: authentik, version: "2026.2.1", sourceRef: {kind: HelmRepository, name: authentik}}}
          values: {global: {image: {tag: "2026.2.1"}}}
      patch: {spec: {values: {global: {image: {tag: "2026.8.3"}}}}}
      expect: {errors: [version-skip], says: ["via 2026.5"], matched: true}
    - name: TrueCharts' chart is numbered apart
      chart: {name: authentik, repository: "oci://oci.trueforge.org/truecharts", from: "24.8.4", to: "27.8.0"}
      expect: {says: [was not checked], matched: true}
    - name: Bitnami's chart is numbered apart
      chart: {name: authentik, repository: "oci://registry-1.docker.io/bitnamicharts", from: "0.1.0", to: "0.3.0"}
      expect: {says: [was not checked], matched: true}
    - name: a skip in the tag of TrueCharts' chart
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: authentik, version: "27.8.0", sourceRef: {kind: HelmRepository, name: truecharts}}}
          values: {image: {tag: "2024.2.2"}}
      patch: {spec: {values: {image: {tag: "2024.8.3"}}}}
      expect: {errors: [version-skip], says: ["via 2024.4"], matched: true}
    - name: the variable that allows skips is off
      chart:
        name: authentik
        repository: "https://charts.goauthentik.io"
        from: "2026.2.1"
        to: "2026.8.3"
        values: {global: {env: [{name: AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES, value: "false"}]}}
      expect: {errors: [version-skip], matched: true}
    - name: the setting that allows skips
      chart:
        name: authentik
        repository: "https://charts.goauthentik.io"
        from: "2026.2.1"
        to: "2026.8.3"
        values: {authentik: {migrations: {dangerously_allow_multiple_major_version_upgrades: true}}}
      expect: {matched: true}
    - name: the setting that allows skips is off
      chart:
        name: authentik
        repository: "https://charts.goauthentik.io"
        from: "2026.2.1"
        to: "2026.8.3"
        values: {authentik: {migrations: {dangerously_allow_multiple_major_version_upgrades: false}}}
      expect: {errors: [version-skip], matched: true}
    - name: a container that allows skips
      old:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a}
        spec: {template: {spec: {containers: [{name: main, image: "ghcr.io/goauthentik/server:2026.2.1"}]}}}
      patch:
        spec:
          template:
            spec:
              containers:
                - name: main
                  image: ghcr.io/goauthentik/server:2026.8.3
                  env: [{name: AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES, value: "true"}]
      expect: {matched: true}
    - name: a container that takes the setting from a ConfigMap
      old:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a}
        spec: {template: {spec: {containers: [{name: main, image: "ghcr.io/goauthentik/server:2026.2.1"}]}}}
      patch:
        spec:
          template:
            spec:
              containers:
                - name: main
                  image: ghcr.io/goauthentik/server:2026.8.3
                  env:
                    - name: AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES
                      valueFrom: {configMapKeyRef: {name: a, key: skips}}
      expect: {warnings: [version-skip], matched: true}
    - name: a container that has the setting off
      old:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a}
        spec: {template: {spec: {containers: [{name: main, image: "ghcr.io/goauthentik/server:2026.2.1"}]}}}
      patch:
        spec:
          template:
            spec:
              containers:
                - name: main
                  image: ghcr.io/goauthentik/server:2026.8.3
                  env:
                    - name: AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES
                      value: "false"
      expect: {errors: [version-skip], matched: true}
