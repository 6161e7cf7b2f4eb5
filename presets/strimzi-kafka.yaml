apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: strimzi-kafka
spec:
  systems:
    - name: strimzi-kafka
      title: Kafka under Strimzi
      summary: Kafka may skip versions. It can go back only while the cluster's metadata version is no higher than the target's.
      sources:
        - https://github.com/strimzi/strimzi-kafka-operator/blob/main/documentation/modules/upgrading/con-upgrade-paths.adoc
        - https://github.com/strimzi/strimzi-kafka-operator/blob/main/documentation/modules/upgrading/con-downgrade-paths.adoc
        - https://github.com/strimzi/strimzi-kafka-operator/blob/main/cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaVersion.java
        - https://github.com/strimzi/strimzi-kafka-operator/pull/12525
      checked: "2026-12-31"
      newest: "4.3"
      resources:
        - resource: {group: kafka.strimzi.io, kind: Kafka, plural: kafkas, scope: Namespaced}
          version: spec.kafka.version
          running: status.kafkaVersion
        # With an image of their own, the operator does not look their version up.
        - resource: {group: kafka.strimzi.io, kind: KafkaConnect, plural: kafkaconnects, scope: Namespaced}
          unless: &image [{path: spec.image, contains: [":", /]}]
          version: spec.version
        - resource: {group: kafka.strimzi.io, kind: KafkaMirrorMaker2, plural: kafkamirrormaker2s, scope: Namespaced}
          unless: *image
          version: spec.version
      aliases: [kafka]
      upgrades:
        # Only Strimzi 0.45.2 runs 3.9.2, so a move to 4 comes with an operator that cannot look up the version that runs.
        - from: "3.9.2"
          to: ">=4.0"
          never: true
          strength: Recommended
          way: move Kafka to 3.9.0 while Strimzi is on 0.45, since Strimzi 0.46 to 0.51 does not know 3.9.2
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: check that status.kafkaMetadataVersion is no higher than the target}
      exemptions:
        - reason: Kafka Connect and MirrorMaker have no metadata version
          when: [{path: kind, equals: [KafkaConnect, KafkaMirrorMaker2]}]
          moves: Any
      limits:
        - The metadata version is not compared, so every move to an earlier minor warns and none is denied.
        - A Kafka with no version follows its operator, and is not compared.
