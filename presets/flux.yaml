apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: flux
spec:
  systems:
    - name: flux
      title: Flux
      summary: Each release of Flux supports Kubernetes from some minor on, which flux check verifies.
      sources:
        - https://github.com/fluxcd/flux2/blob/main/cmd/flux/check.go
        - https://fluxcd.io/flux/installation/
      checked: "2026-12-29"
      limits:
        - Skipped releases and downgrades are not checked.
        - The controllers' images have versions of their own, so of what flux bootstrap writes only the Namespace's label is read.
        - A FluxInstance's spec.distribution.version, which is often a range such as 2.x, is not read.
        - The community's chart flux2 is not read, nor the image fluxcd/flux-cli, which is a client.
        - Floors within a minor of Kubernetes, such as 1.34.1, are not checked.
        - An upgrade of Kubernetes at admission is not held against Flux, since no workload's image has its version.
        - The table has no row for 2.10 yet, which gets a note.
      newest: "2.10"
      charts:
        # An OCI artifact, which an OCIRepository names as it would a chart.
        - names: [flux-manifests]
      resources:
        # In gotk-components.yaml, as flux bootstrap and flux install write it.
        - resource: {kind: Namespace, plural: namespaces, scope: Cluster}
          when: [{path: 'metadata.labels["app.kubernetes.io/part-of"]', equals: [flux]}]
          version: 'metadata.labels["app.kubernetes.io/version"]'
          isFile: true
      projects: [fluxcd/flux2]
      fits:
        # The floors of flux check at each tag. A release's notes may list fewer minors.
        - with: kubernetes
          strength: Recommended
          sources:
            - https://github.com/fluxcd/flux2/blob/main/cmd/flux/check.go
          checked: "2026-12-29"
          rows:
            - {of: "0.2 - 0.25", takes: ">=1.16"}
            - {of: "0.26 - 0.41", takes: ">=1.20"}
            - {of: "2.0", takes: ">=1.24"}
            - {of: "2.1", takes: ">=1.25"}
            - {of: "2.2", takes: ">=1.26"}
            - {of: "2.3 - 2.4", takes: ">=1.28"}
            - {of: "2.5", takes: ">=1.30"}
            - {of: "2.6", takes: ">=1.31"}
            - {of: "2.7", takes: ">=1.32"}
            - {of: "2.8 - 2.9", takes: ">=1.33"}
