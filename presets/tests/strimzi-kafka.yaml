apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: strimzi-kafka
spec:
  presets: [strimzi-kafka]
  cases:
    - name: a minor is skipped
      old:
        apiVersion: kafka.strimzi.io/v1
        kind: Kafka
        metadata: {name: a}
        spec: {kafka: {version: 4.0.0}}
      patch: {spec: {kafka: {version: 4.2.0}}}
      expect: {matched: true}
    - name: the next major, in the older API
      old:
        apiVersion: kafka.strimzi.io/v1beta2
        kind: Kafka
        metadata: {name: a}
        spec: {kafka: {version: 3.9.0}}
      patch: {spec: {kafka: {version: 4.0.0}}}
      expect: {matched: true}
    - name: a patch back
      old:
        apiVersion: kafka.strimzi.io/v1
        kind: Kafka
        metadata: {name: a}
        spec: {kafka: {version: 4.1.1}}
      patch: {spec: {kafka: {version: 4.1.0}}}
      expect: {matched: true}
    - name: a minor back after the metadata has moved
      old:
        apiVersion: kafka.strimzi.io/v1
        kind: Kafka
        metadata: {name: a}
        spec: {kafka: {version: 4.2.0, metadataVersion: 4.2-IV1}}
        status: {kafkaVersion: 4.2.0}
      patch: {spec: {kafka: {version: 4.1.1}}}
      expect: {warnings: [version-rollback], matched: true}
    - name: a minor back before the metadata has moved
      old:
        apiVersion: kafka.strimzi.io/v1
        kind: Kafka
        metadata: {name: a}
        spec: {kafka: {version: 4.2.0, metadataVersion: 4.1-IV1}}
        status: {kafkaVersion: 4.2.0}
      patch: {spec: {kafka: {version: 4.1.1}}}
      expect: {warnings: [version-rollback], matched: true}
    - name: Kafka Connect goes a minor back
      old: {apiVersion: kafka.strimzi.io/v1, kind: KafkaConnect, metadata: {name: a}, spec: {version: 4.2.0}}
      patch: {spec: {version: 4.1.1}}
      expect: {matched: true}
    - name: from a patch that later operators do not know
      old: &unknown {apiVersion: kafka.strimzi.io/v1beta2, kind: Kafka, metadata: {name: a}, spec: {kafka: {version: 3.9.2}}}
      patch: {spec: {kafka: {version: 4.0.0}}}
      expect: {warnings: [version-skip], says: [does not know 3.9.2], matched: true}
    - name: back to a patch that they know
      old: *unknown
      patch: {spec: {kafka: {version: 3.9.0}}}
      expect: {matched: true}
    - name: Kafka Connect leaves that patch
      old: {apiVersion: kafka.strimzi.io/v1beta2, kind: KafkaConnect, metadata: {name: a}, spec: {version: 3.9.2}}
      patch: {spec: {version: 4.0.0}}
      expect: {matched: true}
