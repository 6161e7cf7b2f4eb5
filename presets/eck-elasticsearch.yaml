apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: eck-elasticsearch
spec:
  systems:
    - name: eck-elasticsearch
      title: Elasticsearch under ECK
      summary: >-
        Elasticsearch enters 8 only from 7.17, 9.0 only from 8.18, and later 9.x from 8.19 or 9.0. ECK refuses every downgrade,
        patches included.
      sources:
        - https://github.com/elastic/cloud-on-k8s/blob/main/pkg/controller/elasticsearch/version/supported_versions.go
        - https://github.com/elastic/cloud-on-k8s/blob/main/pkg/controller/elasticsearch/validation/validations.go
        - https://github.com/elastic/docs-content/blob/main/deploy-manage/upgrade.md
        - https://github.com/elastic/docs-content/issues/1685
        - https://github.com/elastic/cloud-on-k8s/tree/main/deploy/eck-stack
      checked: "2026-12-29"
      limits:
        - Elastic does not support a move to a version that was released before the one that runs, and dates are not checked.
        - Indices that are too old for the new major are not seen.
      newest: "9.5"
      charts:
        - names: [eck-elasticsearch]
          tags: [version]
          versions: &versions {
            "0.8.0": "8.11", "0.9.0": "8.12", "0.10.0": "8.13", "0.11.0": "8.14", "0.12.0": "8.15", "0.13.0": "8.16",
            "0.14.0": "8.17", "0.15.0": "9.0", "0.16.0": "9.1", "0.17.0": "9.2", "0.18.0": "9.3", "0.19.0": "9.4",
            "0.20.0": "9.5"}
          known: &known ">=0.8.0, <0.21.0"
        - names: [eck-stack]
          tags: [eck-elasticsearch.version]
          unless: [{path: eck-elasticsearch.enabled, equals: ["false"]}]
          versions: *versions
          known: *known
      resources:
        - resource: {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch, plural: elasticsearches, scope: Namespaced}
          version: spec.version
          running: status.version
      upgrades:
        - {stops: ["6.8", "7.17"], strength: Enforced}
        - {stops: ["8.18"], to: "9.0", strength: Enforced}
        - {stops: ["8.19"], to: ">=9.1", strength: Documented}
        - {never: true, from: "8.19", to: "9.0", strength: Documented, way: upgrade to 9.1 or later}
      downgrades:
        - never: true
          strength: Enforced
          way: restore a snapshot or, if the newer version never ran, set eck.k8s.elastic.co/disable-downgrade-validation
      exemptions:
        - reason: &annotation the annotation switches off ECK's own check of downgrades
          when: [{path: 'metadata.annotations["eck.k8s.elastic.co/disable-downgrade-validation"]', equals: ["true"]}]
          moves: Down
        - reason: *annotation
          when: [{path: 'annotations["eck.k8s.elastic.co/disable-downgrade-validation"]', equals: ["true"]}]
          moves: Down
        - reason: *annotation
          when: [{path: 'eck-elasticsearch.annotations["eck.k8s.elastic.co/disable-downgrade-validation"]', equals: ["true"]}]
          moves: Down
