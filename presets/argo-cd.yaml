apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: argo-cd
spec:
  systems:
    - name: argo-cd
      title: Argo CD
      summary: Each release of Argo CD is tested with about four minors of Kubernetes.
      sources:
        - https://github.com/argoproj/argo-cd/blob/v3.5.1/docs/operator-manual/tested-kubernetes-versions.md
        - https://github.com/bitnami/charts/tree/main/bitnami/argo-cd
        - https://github.com/argoproj-labs/argocd-operator/blob/master/docs/reference/argocd.md#version
      checked: "2026-12-29"
      limits:
        - Skipped releases and downgrades are not checked.
        - The clusters that Argo CD deploys to are not checked, only the one that it runs on.
        - Charts before 5.20 and after 10.11 are not compared, unless the values set global.image.tag.
        - At admission, an upgrade of Kubernetes is not held against an application controller that runs as a Deployment.
        - The table has no row for 3.6 yet, which gets a note.
      newest: "3.6"
      images:
        - repositories: [argoproj/argocd]
        # A lone major stopped moving when Bitnami froze its images, so it is not read as the last release.
        - repositories: [bitnami/argo-cd, bitnamilegacy/argo-cd]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [argo-cd]
          repositories: [bitnami]
          tags: [image.tag]
          versions: {
            "0.1.0": "2.0", "1.0.4": "2.1", "2.0.16": "2.2", "3.0.12": "2.3", "3.4.2": "2.4", "4.2.7": "2.5",
            "4.4.7": "2.6", "4.7.3": "2.7", "4.7.21": "2.8", "5.2.1": "2.9", "5.5.5": "2.10", "6.1.1": "2.11",
            "6.6.11": "2.12", "7.0.21": "2.13", "7.1.7": "2.14", "9.0.0": "3.0", "11.0.0": "3.1"}
          known: ">=0.1.0, <11.0.3"
        - names: [argo-cd]
          repositories: [argo]
          tags: [global.image.tag]
          versions:
            {"5.20.0": "2.6", "5.30.0": "2.7", "5.43.0": "2.8", "5.51.0": "2.9", "5.55.0": "2.10", "6.8.0": "2.11",
             "7.4.0": "2.12", "7.7.0": "2.13", "7.8.0": "2.14", "8.0.0": "3.0", "8.3.0": "3.1", "9.1.0": "3.2",
             "9.4.0": "3.3", "9.5.12": "3.4", "10.2.3": "3.5"}
          known: ">=5.20.0, <10.12.0"
      resources:
        - resource: {group: argoproj.io, kind: ArgoCD, plural: argocds, scope: Namespaced}
          version: spec.version
      projects: [argoproj/argo-cd]
      aliases: [argocd]
      workload: {kind: StatefulSet, labels: {app.kubernetes.io/name: argocd-application-controller}}
      fits:
        # The page lists three releases. Earlier ones are at earlier tags.
        - with: kubernetes
          strength: Recommended
          sources:
            - https://github.com/argoproj/argo-cd/blob/v3.5.1/docs/operator-manual/tested-kubernetes-versions.md
          checked: "2026-12-29"
          newest: "1.36"
          rows:
            - {of: "2.6", takes: "1.22 - 1.24"}
            - {of: "2.7", takes: "1.23 - 1.26"}
            - {of: "2.8", takes: "1.24 - 1.27"}
            - {of: "2.9 - 2.10", takes: "1.25 - 1.28"}
            - {of: "2.11", takes: "1.25 - 1.29"}
            - {of: "2.12", takes: "1.26 - 1.29"}
            - {of: "2.13", takes: "1.27 - 1.30"}
            - {of: "2.14", takes: "1.28 - 1.31"}
            - {of: "3.0", takes: "1.29 - 1.32"}
            # The range moved up a minor in 3.1.11, 3.2.4 and 3.3.5. These rows span both, since a chart gives no patch.
            - {of: "3.1 - 3.2", takes: "1.30 - 1.34"}
            - {of: "3.3", takes: "1.31 - 1.35"}
            - {of: "3.4", takes: "1.32 - 1.35"}
            - {of: "3.5", takes: "1.33 - 1.36"}
