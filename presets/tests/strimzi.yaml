apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: strimzi
spec:
  presets: [strimzi, strimzi-kafka]
  cases:
    - name: many minors
      image: {from: "quay.io/strimzi/operator:0.30.0", to: "quay.io/strimzi/operator:0.45.1"}
      expect: {matched: true}
    - name: from the first stop to the second
      image: {from: "quay.io/strimzi/operator:0.45.1", to: "quay.io/strimzi/operator:0.51.0"}
      expect: {matched: true}
    - name: on from the second stop
      image: {from: "quay.io/strimzi/operator:0.49.1", to: "quay.io/strimzi/operator:1.2.0"}
      expect: {matched: true}
    - name: the move to KRaft is skipped
      image: {from: "quay.io/strimzi/operator:0.38.0", to: "quay.io/strimzi/operator:0.46.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the conversion to v1 is skipped
      image: {from: "quay.io/strimzi/operator:0.45.1", to: "quay.io/strimzi/operator:1.0.0"}
      expect: {errors: [version-skip], matched: true}
    - name: the conversion to v1beta2 is skipped
      image: {from: "strimzi/operator:0.20.1", to: "quay.io/strimzi/operator:0.25.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a minor back
      image: {from: "quay.io/strimzi/operator:0.48.0", to: "quay.io/strimzi/operator:0.47.0"}
      expect: {matched: true}
    - name: back to before v1
      image: {from: "quay.io/strimzi/operator:1.0.0", to: "quay.io/strimzi/operator:0.48.0"}
      expect: {warnings: [version-rollback], matched: true}
    - name: the Kafka image
      image: {from: "quay.io/strimzi/kafka:0.45.0-kafka-3.9.0", to: "quay.io/strimzi/kafka:1.0.0-kafka-4.2.0"}
      expect: {matched: false}
    - name: on from the second stop, by chart
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.51.0", to: "1.0.0"}
      expect: {matched: true}
    - name: a skip, by chart
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.45.0", to: "1.0.0"}
      expect: {errors: [version-skip], matched: true}
    - name: a skip, by chart from a registry
      chart: {name: strimzi-kafka-operator, repository: "oci://quay.io/strimzi-helm", from: "0.38.0", to: "0.47.0"}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: strimzi-kafka-operator, version: "0.45.0", sourceRef: {kind: HelmRepository, name: strimzi}}}
          values: {defaultImageTag: "0.45.0"}
      patch: {spec: {values: {defaultImageTag: "1.0.0"}}}
      expect: {errors: [version-skip], matched: true}
    - name: the next minor still lists the cluster's Kafka
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.45.1", to: "0.46.0"}
      context:
        - &kafka
          apiVersion: kafka.strimzi.io/v1beta2
          kind: Kafka
          metadata: {name: events}
          spec: {kafka: {version: 3.9.0}}
      expect: {matched: true}
    - name: the next minor lacks a patch of Kafka that the last one had
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.45.1", to: "0.46.0"}
      context: [{<<: *kafka, spec: {kafka: {version: 3.9.1}}}]
      expect: {errors: [version-misfit], says: ["4.0.0"], matched: true}
    - name: a patch of Kafka that the operator does not list
      old: *kafka
      patch: {spec: {kafka: {version: 3.9.1}}}
      context:
        - &operator
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: strimzi-cluster-operator}
          spec: {template: {spec: {containers: [{name: main, image: "quay.io/strimzi/operator:0.45.0"}]}}}
      expect: {errors: [version-misfit], says: ["3.8.1"], matched: true}
    - name: a patch of the operator lists it
      old: *kafka
      patch: {spec: {kafka: {version: 3.9.1}}}
      context:
        - <<: *operator
          spec: {template: {spec: {containers: [{name: main, image: "quay.io/strimzi/operator:0.45.1"}]}}}
      expect: {matched: true}
    - name: the oldest Kubernetes that is supported
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.50.1", to: "0.51.0"}
      controlPlane: v1.30.0
      expect: {matched: true}
    - name: a cluster that is too old
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.50.1", to: "0.51.0"}
      controlPlane: v1.29.9
      expect: {warnings: [version-misfit], says: ["1.30"], matched: true}
    - name: Kubernetes has no ceiling
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.43.0", to: "0.44.0"}
      controlPlane: v1.36.1
      expect: {matched: true}
    - name: Bitnami's chart is numbered apart
      chart: {name: strimzi-kafka-operator, repository: "oci://registry-1.docker.io/bitnamicharts", from: "0.3.0", to: "1.0.0"}
      expect: {says: [was not checked], matched: true}
    - name: the next minor lacks the version of Kafka Connect
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.45.1", to: "0.46.0"}
      context:
        - *kafka
        - &connect {apiVersion: kafka.strimzi.io/v1beta2, kind: KafkaConnect, metadata: {name: a}, spec: {version: 3.8.1}}
      expect: {errors: [version-misfit], matched: true}
    - name: Kafka Connect has an image of its own
      chart: {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts/", from: "0.45.1", to: "0.46.0"}
      context: [{<<: *connect, spec: {version: 3.8.1, image: "registry.example.com/connect:7"}}]
      expect: {matched: true}
    - name: a version of MirrorMaker that the operator does not list
      old: {<<: *connect, kind: KafkaMirrorMaker2}
      patch: {spec: {version: 4.0.0}}
      context: [*operator]
      expect: {errors: [version-misfit], matched: true}
