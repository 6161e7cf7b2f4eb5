apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: cluster-autoscaler
spec:
  presets: [cluster-autoscaler]
  cases:
    - name: a patch of the cluster's minor
      image:
        from: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.1"
        to: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.2"
      controlPlane: v1.34.1
      expect: {matched: true}
    - name: catching up with the cluster
      chart: {name: cluster-autoscaler, repository: "https://kubernetes.github.io/autoscaler", from: "9.51.0", to: "9.52.0"}
      controlPlane: v1.34.1
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: cluster-autoscaler, repository: "https://kubernetes.github.io/autoscaler", from: "9.53.0", to: "9.54.0"}
      controlPlane: v1.34.1
      expect: {warnings: [version-misfit], says: ["1.35"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: cluster-autoscaler, repository: "https://kubernetes.github.io/autoscaler", from: "9.52.0", to: "9.51.0"}
      controlPlane: v1.34.1
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: chart 9.51 still holds 1.33
      chart: {name: cluster-autoscaler, repository: "https://kubernetes.github.io/autoscaler", from: "9.47.0", to: "9.51.0"}
      controlPlane: v1.33.4
      expect: {matched: true}
    - name: a skip is free
      chart: {name: cluster-autoscaler, repository: "https://kubernetes.github.io/autoscaler", from: "9.37.0", to: "9.59.0"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: cluster-autoscaler
        repository: "https://kubernetes.github.io/autoscaler"
        from: "9.53.0"
        to: "9.54.0"
        values: {image: {tag: v1.34.2}}
      controlPlane: v1.34.1
      expect: {matched: true}
    - name: too new for the cluster, by image
      image:
        from: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.35.2"
        to: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.36.1"
      controlPlane: v1.35.1
      expect: {warnings: [version-misfit], says: ["1.36"], matched: true}
    - name: the vertical autoscaler
      image:
        from: "registry.k8s.io/autoscaling/vpa-recommender:1.4.1"
        to: "registry.k8s.io/autoscaling/vpa-recommender:1.7.1"
      expect: {matched: false}
    - name: it scales another cluster
      chart:
        name: cluster-autoscaler
        repository: "https://kubernetes.github.io/autoscaler"
        from: "9.45.0"
        to: "9.47.0"
        values: {cloudProvider: clusterapi, clusterAPIMode: kubeconfig-incluster}
      controlPlane: v1.32.4
      expect: {matched: true}
    - name: it scales its own cluster under Cluster API
      chart:
        name: cluster-autoscaler
        repository: "https://kubernetes.github.io/autoscaler"
        from: "9.45.0"
        to: "9.47.0"
        values: {cloudProvider: clusterapi, clusterAPIMode: incluster-kubeconfig}
      controlPlane: v1.32.4
      expect: {warnings: [version-misfit], matched: true}
    - name: its container has another cluster's kubeconfig
      old:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a}
        spec:
          template:
            spec:
              containers:
                - &container
                  name: main
                  image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.32.0
                  args: [--cloud-provider=clusterapi, --kubeconfig=/mnt/value]
      patch:
        spec:
          template: {spec: {containers: [{<<: *container, image: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.33.0"}]}}
      controlPlane: v1.32.4
      expect: {matched: true}
    - name: 1.37 ahead of the cluster
      image:
        from: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.36.0"
        to: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.37.0"
      controlPlane: v1.36.4
      expect: {warnings: [version-misfit], says: ["1.37"], matched: true}
