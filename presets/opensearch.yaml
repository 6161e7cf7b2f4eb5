apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: opensearch
spec:
  systems:
    - name: opensearch
      title: OpenSearch
      summary: OpenSearch moves one major at a time. A node cannot go back, not even by a patch.
      sources:
        - https://docs.opensearch.org/docs/migrate-or-upgrade/rolling-upgrade
        - https://github.com/opensearch-project/OpenSearch/blob/main/server/src/main/java/org/opensearch/env/NodeMetadata.java
        - https://github.com/opensearch-project/opensearch-k8s-operator
        - https://github.com/opensearch-project/helm-charts
        - https://docs.opensearch.org/blog/opensearch-backwards-compatibility-faq
      checked: "2026-12-29"
      releases: [
        "1.0", "1.1", "1.2", "1.3", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6", "2.7", "2.8", "2.9", "2.10", "2.11",
        "2.12", "2.13", "2.14", "2.15", "2.16", "2.17", "2.18", "2.19", "3.0", "3.1", "3.2", "3.3", "3.4", "3.5", "3.6",
        "3.7", "3.8", "3.9", "3.10"]
      images:
        - repositories: [opensearchproject/opensearch]
        # A lone major stopped moving when Bitnami froze its images, so it is not read as the last release.
        - repositories: [bitnami/opensearch, bitnamilegacy/opensearch]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [opensearch]
          repositories: [bitnami]
          tags: [image.tag]
          unless: [{path: master.persistence.enabled, equals: ["false"]}]
          versions: {
            "0.1.0": "2.8", "0.1.1": "2.9", "0.2.3": "2.10", "0.3.2": "2.11", "0.11.1": "2.12", "1.0.2": "2.13",
            "1.0.6": "2.14", "1.2.5": "2.15", "1.2.10": "2.16", "1.3.3": "2.17", "1.3.13": "2.18", "1.6.2": "2.19",
            "2.0.0": "3.0", "2.0.5": "3.1", "2.0.10": "3.2"}
          known: ">=0.1.0, <2.0.12"
        - names: [opensearch]
          repositories: [opensearch]
          tags: [image.tag]
          unless: [{path: persistence.enabled, equals: ["false"]}]
          versions: {
            "1.0.0": "1.0", "1.2.4": "1.1", "1.5.4": "1.2", "1.9.0": "1.3", "2.0.0": "2.0", "2.3.0": "2.1", "2.4.0": "2.2",
            "2.6.0": "2.3", "2.8.0": "2.4", "2.10.0": "2.5", "2.11.0": "2.6", "2.12.0": "2.7", "2.13.0": "2.8", "2.14.0": "2.9",
            "2.15.0": "2.10", "2.16.0": "2.11", "2.18.0": "2.12", "2.19.0": "2.13", "2.20.0": "2.14", "2.21.0": "2.15",
            "2.22.0": "2.16", "2.25.0": "2.17", "2.27.0": "2.18", "2.31.0": "2.19", "3.0.0": "3.0", "3.1.0": "3.1",
            "3.2.0": "3.2", "3.3.0": "3.3", "3.4.0": "3.4", "3.5.0": "3.5", "3.6.0": "3.6", "3.7.0": "3.7", "3.8.0": "3.8"}
          known: ">=1.0.0, <3.9.0"
      resources:
        - resource: {group: opensearch.org, kind: OpenSearchCluster, plural: opensearchclusters, scope: Namespaced}
          version: spec.general.version
          running: status.version
        - resource: {group: opensearch.opster.io, kind: OpenSearchCluster, plural: opensearchclusters, scope: Namespaced}
          version: spec.general.version
          running: status.version
      upgrades:
        - {maxMajors: 1, strength: Enforced}
        - {to: ">=3.0", needs: ">=2.19", strength: Unconfirmed, way: "go through 2.19, or restart the whole cluster at once"}
      downgrades:
        - {never: true, strength: Enforced, way: restore a snapshot into a new cluster}
      migrations:
        - {system: elasticsearch, from: ">=7.11", strength: Unconfirmed, way: reindex into a new cluster}
      data:
        paths: [/usr/share/opensearch/data, /bitnami/opensearch/data]
      limits:
        - Indices that were made in 1.x stop 3.x from starting, and are not seen.
        - A move from Elasticsearch 7.10 or before is not judged, and one from a later release only warns.
