apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: opensearch
spec:
  presets: [opensearch, elasticsearch]
  cases:
    - name: 3.x from 2.19
      image: {from: "opensearchproject/opensearch:2.19.1", to: "opensearchproject/opensearch:3.2.0"}
      expect: {matched: true}
    - name: 2.x from 1.3
      image: {from: "opensearchproject/opensearch:1.3.20", to: "opensearchproject/opensearch:2.19.1"}
      expect: {matched: true}
    - name: many minors
      image: {from: "opensearchproject/opensearch:2.4.0", to: "opensearchproject/opensearch:2.19.1"}
      expect: {matched: true}
    - name: a floating tag is its last minor
      image: {from: "opensearchproject/opensearch:2", to: "opensearchproject/opensearch:3.2.0"}
      expect: {matched: true}
    - name: a minor newer than any known starts to float
      image: {from: "opensearchproject/opensearch:3.11.0", to: "opensearchproject/opensearch:3"}
      expect: {matched: true}
    - name: 3.x from before 2.19
      image: {from: "opensearchproject/opensearch:2.11.1", to: "opensearchproject/opensearch:3.2.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a major is skipped
      image: {from: "opensearchproject/opensearch:1.3.20", to: "opensearchproject/opensearch:3.0.0"}
      expect: {errors: [version-skip], says: ["via 2.19"], matched: true}
    - name: a minor back
      image: {from: "opensearchproject/opensearch:2.19.1", to: "opensearchproject/opensearch:2.18.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "opensearchproject/opensearch:2.19.1", to: "opensearchproject/opensearch:2.19.0"}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: a minor back in Bitnami's image
      image: {from: "bitnamilegacy/opensearch:3.2.0-debian-12-r2", to: "bitnamilegacy/opensearch:3.1.0-debian-12-r0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: the dashboards
      image: {from: "opensearchproject/opensearch-dashboards:3.2.0", to: "opensearchproject/opensearch-dashboards:1.3.20"}
      expect: {matched: false}
    - name: the next major, by chart
      chart: {name: opensearch, repository: "https://opensearch-project.github.io/helm-charts/", from: "2.37.0", to: "3.2.1"}
      expect: {matched: true}
    - name: an earlier chart of the same series
      chart: {name: opensearch, repository: "https://opensearch-project.github.io/helm-charts/", from: "2.24.1", to: "2.22.0"}
      expect: {matched: true}
    - name: a skip, by chart
      chart: {name: opensearch, repository: "https://opensearch-project.github.io/helm-charts/", from: "1.35.1", to: "3.0.0"}
      expect: {errors: [version-skip], says: ["via 2.19"], matched: true}
    - name: a patch back in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: opensearch, version: "2.33.0", sourceRef: {kind: HelmRepository, name: opensearch}}}
          values: {image: {tag: "2.19.1"}}
      patch: {spec: {values: {image: {tag: "2.19.0"}}}}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: the next major, by Bitnami's chart
      chart: {name: opensearch, repository: "https://charts.bitnami.com/bitnami", from: "1.9.4", to: "2.0.10"}
      expect: {matched: true}
    - name: a major back, by Bitnami's chart
      chart: {name: opensearch, repository: "https://charts.bitnami.com/bitnami", from: "2.0.0", to: "1.9.4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: the next major in a cluster
      old:
        apiVersion: opensearch.org/v1
        kind: OpenSearchCluster
        metadata: {name: a}
        spec: {general: {version: 2.19.1}}
      patch: {spec: {general: {version: 3.2.0}}}
      expect: {matched: true}
    - name: a skip in a cluster
      old:
        apiVersion: opensearch.org/v1
        kind: OpenSearchCluster
        metadata: {name: a}
        spec: {general: {version: 1.3.20}}
      patch: {spec: {general: {version: 3.0.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a patch back in a cluster of the older group
      old:
        apiVersion: opensearch.opster.io/v1
        kind: OpenSearchCluster
        metadata: {name: a}
        spec: {general: {version: 2.19.1}}
        status: {version: 2.19.1}
      patch: {spec: {general: {version: 2.19.0}}}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: from Elasticsearch 7.10
      image: {from: "elasticsearch:7.10.2", to: "opensearchproject/opensearch:1.3.20"}
      expect: {matched: true}
    - name: from a later Elasticsearch
      image: {from: "elasticsearch:8.11.0", to: "opensearchproject/opensearch:2.19.0"}
      expect: {warnings: [version-unsupported], matched: true}
    - name: a minor back between the last known charts
      chart: {name: opensearch, repository: "https://opensearch-project.github.io/helm-charts/", from: "3.8.0", to: "3.7.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a floating tag is pinned below its last minor
      image: {from: "opensearchproject/opensearch:3", to: "opensearchproject/opensearch:3.9.0"}
      expect: {warnings: [version-downgrade], matched: true}
