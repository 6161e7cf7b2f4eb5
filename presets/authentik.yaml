apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: authentik
spec:
  systems:
    - name: authentik
      title: authentik
      summary: authentik takes every release in turn, which it enforces from 2026.8, and does not support going back.
      sources:
        - https://docs.goauthentik.io/installation/upgrade
        - https://github.com/goauthentik/authentik/pull/24160
        - https://github.com/goauthentik/helm
      checked: "2026-12-29"
      releases: [
        "2021.1", "2021.2", "2021.3", "2021.4", "2021.5", "2021.6", "2021.7", "2021.8", "2021.9", "2021.10", "2021.12",
        "2022.1", "2022.2", "2022.3", "2022.4", "2022.5", "2022.6", "2022.7", "2022.8", "2022.9", "2022.10", "2022.11",
        "2022.12", "2023.1", "2023.2", "2023.3", "2023.4", "2023.5", "2023.6", "2023.8", "2023.10", "2024.2", "2024.4",
        "2024.6", "2024.8", "2024.10", "2024.12", "2025.2", "2025.4", "2025.6", "2025.8", "2025.10", "2025.12", "2026.2",
        "2026.5", "2026.8"]
      images:
        - repositories: [goauthentik/server]
      charts:
        - names: [authentik]
          repositories: [truecharts]
          tags: [image.tag]
          hasOwnNumbers: true
        - names: [authentik]
          repositories: [bitnami]
          hasOwnNumbers: true
        - names: [authentik]
          repositories: [authentik]
          tags: [global.image.tag, image.tag]
      # Before 2022.3 the chart had numbers of its own, which the lower bounds on `from` leave out.
      upgrades:
        - {from: ">=2021.1", to: ">=2026.8", maxSteps: 1, strength: Enforced}
        - {from: ">=2021.1", to: ">=2024.2, <2026.8", maxSteps: 1, strength: Documented}
        - {from: ">=2021.1", to: "<2024.2", maxSteps: 1, strength: Unconfirmed}
      downgrades:
        - {from: ">=2021.1", maxMinors: 0, strength: Documented, way: restore a database backup}
        - {from: ">=2021.1", never: true, strength: Recommended, way: keep a database backup at hand}
      exemptions:
        - reason: &allowed authentik is told to allow skipped releases
          moves: Up
          when:
            - path: authentik.migrations.dangerously_allow_multiple_major_version_upgrades
              equals: &yes ["true", "True", "TRUE"]
        - reason: *allowed
          moves: Up
          when:
            - path: "global.env[name=AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES].value"
              equals: *yes
        - reason: *allowed
          moves: Up
          when:
            - path: "server.env[name=AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES].value"
              equals: *yes
        - reason: *allowed
          moves: Up
          when:
            - path: "worker.env[name=AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES].value"
              equals: *yes
        - reason: *allowed
          moves: Up
          when:
            - path: "env[name=AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES].value"
              equals: *yes
        - reason: *allowed
          moves: Up
          when:
            - path: "env.AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES"
              equals: *yes
        - reason: *allowed
          moves: Up
          when:
            - path: "spec.template.spec.containers[*].env[name=AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES].value"
              equals: *yes
        - reason: the setting that allows skipped releases is named, and may be on
          moves: Up
          isUnsure: true
          mentions: [AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES]
          unlessSets:
            - AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES false
            - AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES False
            - AUTHENTIK_MIGRATIONS__DANGEROUSLY_ALLOW_MULTIPLE_MAJOR_VERSION_UPGRADES FALSE
      limits:
        - Whether a release is left from its last patch, and whether outposts match the server, is not checked.
        - A skip to a release before 2024.2 only warns, since it is not confirmed that the rule held then.
        - The setting that allows skips is not seen where only envFrom brings it in. Such a skip needs an override.
