apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: temporal
spec:
  systems:
    - name: temporal
      title: Temporal
      summary: Temporal's server moves one minor at a time, since a release is sure to read only the data of the one before it.
      sources:
        - https://github.com/temporalio/documentation/blob/main/docs/production-deployment/self-hosted-guide/upgrade-server.mdx
        - https://github.com/temporalio/helm-charts/tree/main/charts/temporal
      checked: "2026-12-31"
      newest: "1.31"
      images:
        - repositories: [temporalio/server, temporalio/auto-setup]
      charts:
        # By the server's tag in values.yaml, which in 0.36 and 0.37 is a minor behind appVersion.
        - names: [temporal]
          repositories: [temporal]
          tags: [server.image.tag]
          versions:
            "0.28.0": "1.22"
            "0.38.0": "1.23"
            "0.39.0": "1.24"
            "0.45.0": "1.25"
            "0.53.0": "1.26"
            "0.56.0": "1.27"
            "0.64.0": "1.28"
            "0.68.0": "1.29"
            "0.74.0": "1.30"
            "1.2.0": "1.31"
          preReleases: {"1.0.0-rc.1": "1.29", "1.0.0-rc.2": "1.29"}
          known: ">=0.28.0, <=1.6.0"
      upgrades:
        - {from: ">=1.0", maxMinors: 1, strength: Documented}
        - {maxMinors: 0, strength: Advice, way: "first run the last patch of the old minor, and upgrade the schema of the database"}
      downgrades:
        - {maxMinors: 1, strength: Unconfirmed, way: restore a backup of the database}
        - {maxMinors: 0, strength: Advice, way: check in the release notes that the earlier minor can read the data}
      limits:
        - No file shows whether the last patch has run and the schema was upgraded first, so each new minor gets a note.
        - A server whose database is thrown away, as in development, is judged like any other.
