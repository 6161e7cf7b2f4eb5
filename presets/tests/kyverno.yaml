apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: kyverno
spec:
  presets: [kyverno]
  cases:
    - name: a release that takes the cluster
      chart: {name: kyverno, repository: "https://kyverno.github.io/kyverno", from: "3.8.2", to: "3.9.0"}
      controlPlane: v1.35.1
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: kyverno, repository: "https://kyverno.github.io/kyverno", from: "3.7.2", to: "3.8.2"}
      controlPlane: v1.32.2
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: kyverno, repository: "https://kyverno.github.io/kyverno", from: "3.6.4", to: "3.5.3"}
      controlPlane: v1.34.1
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: a skip is free
      chart: {name: kyverno, repository: "https://kyverno.github.io/kyverno", from: "3.2.9", to: "3.9.0"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: kyverno
        repository: "https://kyverno.github.io/kyverno"
        from: "3.7.2"
        to: "3.8.2"
        values: {admissionController: {container: {image: {tag: v1.17.2}}}}
      controlPlane: v1.32.2
      expect: {matched: true}
    - name: a tag in an old chart's values holds the version
      chart:
        name: kyverno
        repository: "https://kyverno.github.io/kyverno"
        from: "2.6.5"
        to: "2.7.5"
        values: {image: {tag: v1.8.5}}
      controlPlane: v1.23.17
      expect: {matched: true}
    - name: too new for the cluster, by image
      image: {from: "reg.kyverno.io/kyverno/kyverno:v1.17.2", to: "reg.kyverno.io/kyverno/kyverno:v1.18.2"}
      controlPlane: v1.32.2
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: the chart of policies
      chart: {name: kyverno-policies, repository: "https://kyverno.github.io/kyverno", from: "3.7.2", to: "3.9.0"}
      expect: {matched: false}
    - name: the command-line tool
      image: {from: "ghcr.io/kyverno/kyverno-cli:v1.17.2", to: "ghcr.io/kyverno/kyverno-cli:v1.18.2"}
      expect: {matched: false}
    - name: Bitnami's chart is numbered apart
      chart: {name: kyverno, repository: "oci://registry-1.docker.io/bitnamicharts", from: "3.4.0", to: "3.5.0"}
      controlPlane: v1.29.8
      expect: {matched: true}
    - name: chart 3.10 is known
      chart: {name: kyverno, repository: "https://kyverno.github.io/kyverno/", from: "3.9.0", to: "3.10.0"}
      controlPlane: v1.35.4
      expect: {matched: true}
    - name: a chart past the table is told of
      chart: {name: kyverno, repository: "https://kyverno.github.io/kyverno", from: "3.7.0", to: "3.99.0"}
      expect: {matched: true, says: [the release in chart 3.99.0 is not known]}
