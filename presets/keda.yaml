apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: keda
spec:
  systems:
    - name: keda
      title: KEDA
      summary: Each release of KEDA is tested with at least three minors of Kubernetes.
      sources:
        - https://github.com/kedacore/keda-docs/blob/main/content/docs/2.20/operate/cluster.md
      checked: "2026-12-29"
      limits:
        - Skipped releases and downgrades are not checked.
        - Only the operator's version is read, not that of its metrics server or webhooks.
      newest: "2.21"
      images:
        - repositories: [kedacore/keda]
      charts:
        - names: [keda]
          repositories: [giantswarm]
          hasOwnNumbers: true
        - names: [keda]
          tags: [image.keda.tag]
      projects: [kedacore/keda]
      workload: {kind: Deployment, labels: {app.kubernetes.io/name: keda-operator}}
      fits:
        # The rows before 2.7 are from the same page of each release's own documentation.
        - with: kubernetes
          strength: Recommended
          sources:
            - https://github.com/kedacore/keda-docs/blob/main/content/docs/2.20/operate/cluster.md
            - https://keda.sh/docs/2.22/operate/cluster/
          checked: "2026-12-31"
          newest: "1.36"
          rows:
            - {of: "2.0 - 2.4", takes: ">=1.16"}
            - {of: "2.5", takes: ">=1.17"}
            - {of: "2.6 - 2.8", takes: "1.17 - 1.25"}
            - {of: "2.9", takes: "1.23 - 1.25"}
            - {of: "2.10", takes: "1.24 - 1.26"}
            - {of: "2.11", takes: "1.25 - 1.27"}
            - {of: "2.12", takes: "1.26 - 1.28"}
            - {of: "2.13 - 2.14", takes: "1.27 - 1.29"}
            - {of: "2.15", takes: "1.28 - 1.30"}
            - {of: "2.16", takes: "1.29 - 1.31"}
            - {of: "2.17", takes: "1.30 - 1.32"}
            - {of: "2.18", takes: "1.31 - 1.33"}
            - {of: "2.19", takes: "1.32 - 1.34"}
            - {of: "2.20", takes: "1.33 - 1.35"}
            - {of: "2.21", takes: "1.34 - 1.36"}
