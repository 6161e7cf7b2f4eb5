apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: eck-operator
spec:
  presets: [eck-operator, eck-elasticsearch]
  cases:
    - name: a release that takes the cluster
      chart: {name: eck-operator, repository: "https://helm.elastic.co", from: "3.4.1", to: "3.5.0"}
      controlPlane: v1.36.1
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: eck-operator, repository: "https://helm.elastic.co", from: "3.4.1", to: "3.5.0"}
      controlPlane: v1.31.2
      expect: {warnings: [version-misfit], says: ["1.32"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: eck-operator, repository: "https://helm.elastic.co", from: "3.2.0", to: "3.1.0"}
      controlPlane: v1.34.1
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: a skip is free
      chart: {name: eck-operator, repository: "https://helm.elastic.co", from: "2.14.0", to: "3.5.0"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: eck-operator
        repository: "https://helm.elastic.co"
        from: "3.4.1"
        to: "3.5.0"
        values: {image: {tag: 3.4.1}}
      controlPlane: v1.31.2
      expect: {matched: true}
    - name: too new for the cluster, by image
      image: {from: "docker.elastic.co/eck/eck-operator:3.4.1", to: "docker.elastic.co/eck/eck-operator:3.5.0"}
      controlPlane: v1.31.2
      expect: {warnings: [version-misfit], says: ["1.32"], matched: true}
    - name: a release that takes the Elasticsearch
      chart: {name: eck-operator, repository: "https://helm.elastic.co", from: "3.2.0", to: "3.3.2"}
      context:
        - {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: a}, spec: {version: 8.19.0}}
      expect: {matched: true}
    - name: too new for Elasticsearch 7
      chart: {name: eck-operator, repository: "https://helm.elastic.co", from: "3.2.0", to: "3.3.2"}
      context:
        - {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: a}, spec: {version: 7.17.9}}
      expect: {warnings: [version-misfit], says: ["8.0"], matched: true}
    - name: Elasticsearch 9 under an operator that takes it
      old: {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: a}, spec: {version: 8.18.0}}
      patch: {spec: {version: 9.0.0}}
      context:
        - apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: elastic-operator, namespace: elastic-system}
          spec: {template: {spec: {containers: [{name: manager, image: "docker.elastic.co/eck/eck-operator:3.0.0"}]}}}
      expect: {matched: true}
    - name: Elasticsearch 9 before its operator
      old: {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: a}, spec: {version: 8.18.0}}
      patch: {spec: {version: 9.0.0}}
      context:
        - apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: elastic-operator, namespace: elastic-system}
          spec: {template: {spec: {containers: [{name: manager, image: "docker.elastic.co/eck/eck-operator:2.16.1"}]}}}
      expect: {warnings: [version-misfit], says: ["7.1"], matched: true}
    - name: the FIPS image is too new for the cluster
      image: {from: "docker.elastic.co/eck/eck-operator-fips:3.1.0", to: "docker.elastic.co/eck/eck-operator-fips:3.2.0"}
      controlPlane: v1.29.8
      expect: {warnings: [version-misfit], matched: true}
    - name: Kibana's chart is numbered apart
      chart: {name: eck-kibana, repository: "https://helm.elastic.co", from: "0.14.0", to: "0.16.0"}
      expect: {matched: false}
