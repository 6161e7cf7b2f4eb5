apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: harbor
spec:
  systems:
    - name: harbor
      title: Harbor
      summary: Each Harbor release migrates from the two minors before it, or three for 2.14 and 2.15. Its schema cannot go back.
      sources:
        - https://github.com/goharbor/website/blob/main/docs/administration/upgrade/_index.md
        - https://github.com/goharbor/website/blob/main/docs/administration/upgrade/helm-upgrade.md
        - https://github.com/goharbor/harbor-helm
        - https://github.com/bitnami/charts/tree/main/bitnami/harbor
      checked: "2026-12-29"
      releases: [
        "1.7", "1.8", "1.9", "1.10", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6", "2.7", "2.8", "2.9", "2.10", "2.11",
        "2.12", "2.13", "2.14", "2.15"]
      images:
        - repositories: [goharbor/harbor-core]
        # A lone major stopped moving when Bitnami froze its images, so it is not read as the last release.
        - repositories: [bitnami/harbor-core, bitnamilegacy/harbor-core]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [harbor]
          repositories: [bitnami]
          tags: [core.image.tag]
          versions: {
            "0.0.3": "1.8", "2.6.10": "1.9", "3.0.9": "1.10", "6.0.0": "2.0", "7.4.3": "2.1", "9.7.0": "2.2",
            "10.2.0": "2.3", "11.0.8": "2.4", "12.3.1": "2.5", "15.2.2": "2.6", "16.1.1": "2.7", "16.5.1": "2.8",
            "17.1.2": "2.9", "19.2.2": "2.10", "21.4.3": "2.11", "24.0.2": "2.12", "24.5.1": "2.13"}
          known: ">=0.0.3, <27.0.5"
        - names: [harbor]
          repositories: [harbor]
          tags: [core.image.tag]
          addMajors: 1
          addMinors: -4
          known: ">=1.4.0, <1.20.0"
      upgrades:
        - {to: ">=1.10", needs: ">=1.8", strength: Documented}
        - {to: ">=2.0", needs: ">=1.9", strength: Documented}
        - {to: ">=2.1", needs: ">=1.10", strength: Documented}
        - {to: ">=2.5, <2.14", maxMinors: 2, strength: Documented}
        - {to: "2.14", needs: ">=2.11", strength: Documented}
        - {to: ">=2.15", needs: ">=2.12", strength: Documented}
      downgrades:
        - {maxMinors: 0, strength: Documented, way: restore a database backup}
        - {never: true, strength: Unconfirmed, way: keep a database backup at hand}
      limits:
        - Only the core image is read, so Harbor's other components may differ from it unseen.
        - The major of the PostgreSQL that the chart bundles is not checked.
