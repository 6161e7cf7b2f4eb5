apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: rabbitmq
spec:
  systems:
    - name: rabbitmq
      title: RabbitMQ
      summary: >-
        RabbitMQ moves one minor at a time up to 3.13, from there to any series up to 4.2, and to 4.3 only from 4.2. It does not
        support downgrades.
      sources:
        - https://www.rabbitmq.com/docs/upgrade
        - https://github.com/rabbitmq/rabbitmq-server/blob/main/release-notes/4.3.0.md
        - https://github.com/bitnami/charts/tree/main/bitnami/rabbitmq
      checked: "2026-12-29"
      releases: ["3.6", "3.7", "3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "4.0", "4.1", "4.2", "4.3"]
      images:
        - repositories: [rabbitmq, bitnami/rabbitmq, bitnamilegacy/rabbitmq]
      charts:
        - names: [rabbitmq]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions:
            "0.7.6": "3.7"
            "6.8.4": "3.8"
            "8.21.0": "3.9"
            "10.0.0": "3.10"
            "11.0.0": "3.11"
            "12.0.0": "3.12"
            "14.0.0": "3.13"
            "15.0.0": "4.0"
            "16.0.0": "4.1"
          known: ">=0.7.6, <17"
      resources:
        - resource: {group: rabbitmq.com, kind: RabbitmqCluster, plural: rabbitmqclusters, scope: Namespaced}
          unless: [{path: spec.image, contains: [tanzu]}]
          image: spec.image
          running: metadata.annotations["rabbitmq.com/version"]
      upgrades:
        - stops: ["3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "4.2"]
          strength: Documented
          way: enable all stable feature flags before each step
        - {needs: ">=3.7.18", to: ">=3.8", strength: Recommended}
        - {needs: ">=3.11.18", to: ">=3.12", strength: Documented}
        - {maxMinors: 0, strength: Advice, way: enable all stable feature flags first}
      downgrades:
        - {maxMinors: 0, strength: Documented, way: move the definitions and messages to a new cluster}
        - {never: true, strength: Recommended, way: "read the release notes, since some patches cannot be undone"}
      data:
        paths: [/var/lib/rabbitmq, /var/lib/rabbitmq/mnesia, /bitnami/rabbitmq/mnesia, /opt/bitnami/rabbitmq/.rabbitmq/mnesia]
        variables: [RABBITMQ_MNESIA_BASE, RABBITMQ_MNESIA_DIR]
      servers: [rabbitmq-server]
      clients: [rabbitmqctl, rabbitmqadmin, rabbitmq-diagnostics]
      limits:
        - Feature flags are not seen, so a legal step fails if a required one is off.
        - A cluster on 3.13 with Khepri cannot reach 4.x, which is not seen.
        - A RabbitmqCluster with no spec.image follows its operator's default, which is not checked.
        - Tanzu images are not read.
        - Bitnami's charts from 17 on count as the last listed series or later.
