apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: linkerd
spec:
  systems:
    - name: linkerd
      title: Linkerd
      summary: The stable releases of Linkerd, which end with 2.14, move one 2.x at a time. Edge releases have no such rule.
      sources:
        - https://github.com/linkerd/website/blob/main/linkerd.io/content/2.14/tasks/upgrade.md
      checked: "2026-12-29"
      limits:
        - Moves from, to and between edge releases are held to no step, only to the oldest Kubernetes that the release takes.
        - Downgrades are not checked, since Linkerd states no rule for them.
        - The chart linkerd-crds and the extensions are numbered apart and are not judged.
        - The skew between proxies and the control plane is not checked.
      # An edge release is numbered by year and month, so edge-26.6.3 is in the series 26.6.
      newest: "26.8"
      images:
        - repositories: [linkerd/controller, linkerd-io/controller]
          pattern: '^(?:stable|edge)-(\d+\.\d+\.\d+)'
      charts:
        - names: [linkerd-control-plane]
          tags: [controllerImageVersion, linkerdVersion]
          # From March 2024 a chart has its edge release's number, with the year in full.
          versions: {
            "1.9.0": "2.12", "1.12.0": "2.13", "1.15.0": "2.14", "2024.3.0": "24.3", "2024.4.0": "24.4",
            "2024.5.0": "24.5", "2024.6.0": "24.6", "2024.7.0": "24.7", "2024.8.0": "24.8", "2024.9.0": "24.9",
            "2024.10.0": "24.10", "2024.11.0": "24.11", "2025.1.0": "25.1", "2025.2.0": "25.2", "2025.3.0": "25.3",
            "2025.4.0": "25.4", "2025.5.0": "25.5", "2025.6.0": "25.6", "2025.7.0": "25.7", "2025.8.0": "25.8",
            "2025.9.0": "25.9", "2025.10.0": "25.10", "2025.11.0": "25.11", "2025.12.0": "25.12", "2026.1.0": "26.1",
            "2026.2.0": "26.2", "2026.3.0": "26.3", "2026.4.0": "26.4", "2026.5.0": "26.5", "2026.6.0": "26.6",
            "2026.7.0": "26.7", "2026.8.0": "26.8"}
          known: "1.9 || 1.12 || 1.15 || 1.16 || >=2024.3.0, <2026.9.0"
        - names: [linkerd2]
      upgrades:
        - {maxMinors: 1, from: "2", to: "2", strength: Documented}
      workload: {kind: Deployment, labels: {linkerd.io/control-plane-component: destination}}
      fits:
        - with: kubernetes
          strength: Recommended
          sources:
            - https://github.com/linkerd/website/blob/main/linkerd.io/content/docs/reference/k8s-versions.md
            - https://github.com/linkerd/linkerd2/blob/main/charts/linkerd-control-plane/Chart.yaml
          checked: "2026-12-29"
          rows:
            - {of: ">=2.10.0, <2.11.1", takes: "1.16 - 1.23"}
            - {of: ">=2.11.1, <2.12", takes: "1.17 - 1.23"}
            - {of: "2.12", takes: "1.21 - 1.24"}
            - {of: "2.13 - 2.14", takes: "1.21 - 1.28"}
            # From 2.15 on there are only edge releases. They have no ceiling, and the floor is the chart's at each tag.
            - {of: ">=21.2.3, <21.10.2", takes: ">=1.16"}
            - {of: ">=21.10.2, <21.11.1", takes: ">=1.17"}
            - {of: ">=21.11.1, <22.6.2", takes: ">=1.20"}
            - {of: ">=22.6.2, <23.12.2", takes: ">=1.21"}
            - {of: ">=23.12.2, <25.2.3", takes: ">=1.22"}
            - {of: ">=25.2.3, <26.5.1", takes: ">=1.23"}
            - {of: ">=26.5.1", takes: ">=1.31"}
