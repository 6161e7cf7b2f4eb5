apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: cluster-autoscaler
spec:
  systems:
    - name: cluster-autoscaler
      title: Cluster Autoscaler
      summary: Cluster Autoscaler is tested only with the minor of Kubernetes that has its own number.
      sources:
        - https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/README.md#releases
      checked: "2026-12-29"
      limits:
        - Skipped releases and downgrades are not checked.
        - Unless both move in one change, the one that moves first is warned of.
        - Charts before 9.0 and after 9.59 are not compared, unless the values set image.tag.
        - At admission, an upgrade of Kubernetes is held only against the chart with cloudProvider aws, since other labels differ.
      newest: "1.37"
      images:
        - repositories: [autoscaling/cluster-autoscaler]
      charts:
        - names: [cluster-autoscaler]
          repositories: [autoscaler]
          tags: [image.tag]
          # From the chart's tags. The README gives 9.51 for 1.34, but that chart holds 1.33.
          versions:
            {"9.0.0": "1.18", "9.5.0": "1.20", "9.10.0": "1.21", "9.14.0": "1.23", "9.25.0": "1.24", "9.28.0": "1.26",
             "9.29.0": "1.27", "9.34.0": "1.28", "9.35.0": "1.29", "9.37.0": "1.30", "9.38.0": "1.31", "9.45.0": "1.32",
             "9.47.0": "1.33", "9.52.0": "1.34", "9.54.0": "1.35"}
          known: ">=9.0.0, <9.60.0"
      workload: {kind: Deployment, labels: {app.kubernetes.io/name: aws-cluster-autoscaler}}
      fits:
        # The README's table ends at 1.34. Its rule, that the minors match, gives the later rows.
        - with: kubernetes
          strength: Recommended
          sources:
            - https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/README.md#releases
          checked: "2026-12-29"
          rows:
            - {of: "1.16", takes: "1.16"}
            - {of: "1.17", takes: "1.17"}
            - {of: "1.18", takes: "1.18"}
            - {of: "1.19", takes: "1.19"}
            - {of: "1.20", takes: "1.20"}
            - {of: "1.21", takes: "1.21"}
            - {of: "1.22", takes: "1.22"}
            - {of: "1.23", takes: "1.23"}
            - {of: "1.24", takes: "1.24"}
            - {of: "1.25", takes: "1.25"}
            - {of: "1.26", takes: "1.26"}
            - {of: "1.27", takes: "1.27"}
            - {of: "1.28", takes: "1.28"}
            - {of: "1.29", takes: "1.29"}
            - {of: "1.30", takes: "1.30"}
            - {of: "1.31", takes: "1.31"}
            - {of: "1.32", takes: "1.32"}
            - {of: "1.33", takes: "1.33"}
            - {of: "1.34", takes: "1.34"}
            - {of: "1.35", takes: "1.35"}
            - {of: "1.36", takes: "1.36"}
            - {of: "1.37", takes: "1.37"}
          exemptions:
            - reason: &remote it scales another cluster than the one that it runs on
              when:
                - {path: cloudProvider, equals: [clusterapi]}
                - {path: clusterAPIMode, equals: [kubeconfig-incluster, kubeconfig-kubeconfig, single-kubeconfig]}
            - reason: *remote
              when:
                - {path: "spec.template.spec.containers[0].command[*]", equals: [--cloud-provider=clusterapi]}
                - {path: "spec.template.spec.containers[0].command[*]", startsWith: [--kubeconfig]}
            - reason: *remote
              when:
                - {path: "spec.template.spec.containers[0].args[*]", equals: [--cloud-provider=clusterapi]}
                - {path: "spec.template.spec.containers[0].args[*]", startsWith: [--kubeconfig]}
