apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: calico
spec:
  presets: [calico]
  cases:
    - name: five minors
      chart: {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", from: "v3.27.5", to: "v3.32.0"}
      expect: {matched: true}
    - name: 3.33 from two minors before
      chart: {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", from: "v3.31.2", to: "v3.33.0"}
      expect: {matched: true}
    - name: 3.33 from three minors before
      chart: {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", from: "v3.30.4", to: "v3.33.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a way back
      chart: {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", from: "v3.32.0", to: "v3.29.3"}
      expect: {matched: true}
    - name: 3.32 from 3.15
      image: {from: "quay.io/calico/node:v3.15.5", to: "quay.io/calico/node:v3.32.0"}
      expect: {matched: true}
    - name: 3.32 from before 3.15
      image: {from: "quay.io/calico/node:v3.14.2", to: "quay.io/calico/node:v3.32.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: an old move from before 3.15
      image: {from: "docker.io/calico/node:v3.10.4", to: "docker.io/calico/node:v3.20.6"}
      expect: {matched: true}
    - name: the operator
      image: {from: "quay.io/tigera/operator:v1.32.5", to: "quay.io/tigera/operator:v1.40.0"}
      expect: {matched: false}
    - name: a release that takes the cluster
      chart: {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", from: "v3.32.1", to: "v3.33.0"}
      controlPlane: v1.35.2
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", from: "v3.32.1", to: "v3.33.0"}
      controlPlane: v1.34.3
      expect: {warnings: [version-misfit], says: ["1.35"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", from: "v3.30.4", to: "v3.29.3"}
      controlPlane: v1.33.4
      expect: {warnings: [version-misfit], says: ["1.32"], matched: true}
    - name: a cluster that the list once held
      chart: {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", from: "v3.29.3", to: "v3.30.0"}
      controlPlane: v1.30.4
      expect: {matched: true}
    - name: a namesake of the operator's chart is numbered apart
      chart: {name: tigera-operator, repository: "https://stevehipwell.github.io/helm-charts", from: "2.13.0", to: "2.14.1"}
      expect: {says: [was not checked], matched: true}
