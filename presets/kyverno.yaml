apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: kyverno
spec:
  systems:
    - name: kyverno
      title: Kyverno
      summary: Each release of Kyverno is tested with a few minors of Kubernetes, and supports no others.
      sources:
        - https://kyverno.io/docs/installation/releases/
      checked: "2026-12-29"
      limits:
        - Skipped releases and downgrades are not checked.
        - Only the admission controller's version is read.
        - Charts before 2.2 and after 3.10 get a note and are not compared, unless the values set the tag of that controller.
        - That old releases need at least 1.23.3 on Kubernetes 1.23 is not checked.
        - At admission, an upgrade of Kubernetes is not held against releases before 1.10, which have other labels.
        - The table has no row for 1.20 yet, which gets a note.
      newest: "1.20"
      images:
        - repositories: [kyverno/kyverno]
      charts:
        - names: [kyverno]
          repositories: [bitnami, giantswarm]
          hasOwnNumbers: true
        - names: [kyverno]
          tags: [admissionController.container.image.tag, image.tag]
          versions:
            {"2.2.0": "1.6", "2.4.0": "1.7", "2.6.0": "1.8", "2.7.0": "1.9", "3.0.0": "1.10", "3.1.0": "1.11",
             "3.2.0": "1.12", "3.3.0": "1.13", "3.4.0": "1.14", "3.5.0": "1.15", "3.6.0": "1.16", "3.7.0": "1.17",
             "3.8.0": "1.18", "3.9.0": "1.19", "3.10.0": "1.20"}
          known: ">=2.2.0, <3.11.0"
      projects: [kyverno/kyverno]
      workload: {kind: Deployment, labels: {app.kubernetes.io/component: admission-controller}}
      fits:
        # The site lists only the current release. Earlier ones are on its release branches.
        - with: kubernetes
          strength: Recommended
          sources:
            - https://kyverno.io/docs/installation/releases/
            - https://github.com/kyverno/website/branches
            - https://github.com/kyverno/kyverno/blob/v1.19.0/.github/workflows/tests-conformance.yaml
          checked: "2026-12-29"
          newest: "1.36"
          rows:
            - {of: "1.4 - 1.5", takes: "1.16 - 1.21"}
            - {of: "1.6", takes: "1.16 - 1.23"}
            - {of: "1.7", takes: "1.21 - 1.23"}
            - {of: "1.8", takes: "1.23 - 1.25"}
            - {of: "1.9 - 1.10", takes: "1.24 - 1.26"}
            - {of: "1.11", takes: "1.25 - 1.28"}
            - {of: "1.12", takes: "1.26 - 1.29"}
            - {of: "1.13", takes: "1.28 - 1.31"}
            - {of: "1.14", takes: "1.29 - 1.32"}
            - {of: "1.15", takes: "1.30 - 1.33"}
            - {of: "1.16", takes: "1.31 - 1.34"}
            - {of: "1.17", takes: "1.32 - 1.35"}
            - {of: "1.18 - 1.19", takes: "1.33 - 1.35"}
