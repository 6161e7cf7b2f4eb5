apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: argo-cd
spec:
  presets: [argo-cd]
  cases:
    - name: a release that takes the cluster
      chart: {name: argo-cd, repository: "https://argoproj.github.io/argo-helm", from: "10.1.1", to: "10.11.0"}
      controlPlane: v1.35.1
      expect: {matched: true}
    - name: too new for the cluster, by a patch of the chart
      chart: {name: argo-cd, repository: "https://argoproj.github.io/argo-helm", from: "9.5.11", to: "9.5.12"}
      controlPlane: v1.31.2
      expect: {warnings: [version-misfit], says: ["1.32"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: argo-cd, repository: "https://argoproj.github.io/argo-helm", from: "8.0.0", to: "7.9.1"}
      controlPlane: v1.32.2
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
    - name: a major of the chart that keeps the release
      chart: {name: argo-cd, repository: "https://argoproj.github.io/argo-helm", from: "9.5.12", to: "10.0.0"}
      controlPlane: v1.32.2
      expect: {matched: true}
    - name: a skip is free
      chart: {name: argo-cd, repository: "https://argoproj.github.io/argo-helm", from: "7.4.0", to: "10.1.1"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: argo-cd
        repository: "https://argoproj.github.io/argo-helm"
        from: "9.5.11"
        to: "9.5.12"
        values: {global: {image: {tag: v3.3.4}}}
      controlPlane: v1.31.2
      expect: {matched: true}
    - name: too new for the cluster, by image
      image: {from: "quay.io/argoproj/argocd:v3.4.7", to: "quay.io/argoproj/argocd:v3.5.1"}
      controlPlane: v1.32.2
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: Argo Rollouts
      image: {from: "quay.io/argoproj/argo-rollouts:v1.7.2", to: "quay.io/argoproj/argo-rollouts:v1.8.3"}
      expect: {matched: false}
    - name: Bitnami's chart is too new for the cluster
      chart: {name: argo-cd, repository: "https://charts.bitnami.com/bitnami", from: "7.0.0", to: "9.0.0"}
      controlPlane: v1.28.9
      expect: {warnings: [version-misfit], says: ["1.29"], matched: true}
    - name: Bitnami's chart 8 still holds 2.14
      chart: {name: argo-cd, repository: "oci://registry.example.com/argo/bitnami", from: "7.1.7", to: "8.0.0"}
      controlPlane: v1.28.9
      expect: {matched: true}
    - name: the operator's object is too new for the cluster
      old: {apiVersion: argoproj.io/v1beta1, kind: ArgoCD, metadata: {name: a}, spec: {version: v3.4.7}}
      patch: {spec: {version: v3.5.1}}
      controlPlane: v1.32.2
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: the operator's object leaves the version to the operator
      old: {apiVersion: argoproj.io/v1beta1, kind: ArgoCD, metadata: {name: a}, spec: {version: v3.4.7}}
      patch: {spec: {version: null}}
      controlPlane: v1.32.2
      expect: {matched: true}
