apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: gke
spec:
  presets: [gke]
  cases:
    - name: the next minor in Upbound's Cluster
      old: &upbound
        apiVersion: container.gcp.upbound.io/v1beta2
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {minMasterVersion: "1.32"}}
        status: {atProvider: {masterVersion: 1.32.4-gke.1106006}}
      patch: {spec: {forProvider: {minMasterVersion: "1.33"}}}
      expect: {matched: true}
    - name: a skip in Upbound's Cluster
      old: *upbound
      patch: {spec: {forProvider: {minMasterVersion: "1.34"}}}
      expect: {errors: [version-skip], says: ["via 1.33"], matched: true}
    - name: a lower minimum in Upbound's Cluster
      old: *upbound
      patch: {spec: {forProvider: {minMasterVersion: "1.30"}}}
      expect: {matched: true}
    - name: the next minor in Upbound's namespaced Cluster
      old: &namespaced
        apiVersion: container.gcp.m.upbound.io/v1beta1
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {minMasterVersion: "1.32"}}
        status: {atProvider: {masterVersion: 1.32.4-gke.1106006}}
      patch: {spec: {forProvider: {minMasterVersion: "1.33"}}}
      expect: {matched: true}
    - name: a skip in Upbound's namespaced Cluster
      old: *namespaced
      patch: {spec: {forProvider: {minMasterVersion: "1.34"}}}
      expect: {errors: [version-skip], says: ["via 1.33"], matched: true}
    - name: a lower minimum in Upbound's namespaced Cluster
      old: *namespaced
      patch: {spec: {forProvider: {minMasterVersion: "1.30"}}}
      expect: {matched: true}
    - name: the next minor in Config Connector
      old: &connector
        apiVersion: container.cnrm.cloud.google.com/v1beta1
        kind: ContainerCluster
        metadata: {name: a}
        spec: {minMasterVersion: "1.32"}
        status: {masterVersion: 1.32.4-gke.1106006}
      patch: {spec: {minMasterVersion: "1.33"}}
      expect: {matched: true}
    - name: a skip in Config Connector
      old: *connector
      patch: {spec: {minMasterVersion: "1.34"}}
      expect: {errors: [version-skip], says: ["via 1.33"], matched: true}
    - name: a lower minimum in Config Connector
      old: *connector
      patch: {spec: {minMasterVersion: "1.30"}}
      expect: {matched: true}
    - name: the minimum catches up with GKE
      old: &passed
        apiVersion: container.cnrm.cloud.google.com/v1beta1
        kind: ContainerCluster
        metadata: {name: a}
        spec: {minMasterVersion: "1.30"}
        status: {masterVersion: 1.33.4-gke.1350000}
      patch: {spec: {minMasterVersion: "1.33"}}
      expect: {matched: true}
    - name: a step on from where GKE went
      old: *passed
      patch: {spec: {minMasterVersion: "1.34"}}
      expect: {matched: true}
    - name: a minimum that stays below what runs
      old: *passed
      patch: {spec: {minMasterVersion: "1.31"}}
      expect: {matched: true}
    - name: a patch with a lower build number
      old:
        apiVersion: container.cnrm.cloud.google.com/v1beta1
        kind: ContainerCluster
        metadata: {name: a}
        spec: {minMasterVersion: 1.33.4-gke.1350000}
        status: {masterVersion: 1.33.4-gke.1350000}
      patch: {spec: {minMasterVersion: 1.33.5-gke.1080000}}
      expect: {matched: true}
    - name: the next minor with no status
      old: &file
        apiVersion: container.cnrm.cloud.google.com/v1beta1
        kind: ContainerCluster
        metadata: {name: a}
        spec: {minMasterVersion: "1.33"}
      patch: {spec: {minMasterVersion: "1.34"}}
      expect: {matched: true}
    - name: a lower minimum with no status
      old: *file
      patch: {spec: {minMasterVersion: "1.31"}}
      expect: {matched: true}
    - name: a skip in Terraform
      terraform:
        code: &code1 |
          resource "google_container_cluster" "a" {
            min_master_version = "$VERSION"
          }
        from: "1.29.1-gke.1589018"
        to: "1.32.1"
      expect: {warnings: [version-skip], matched: true}
    - name: a lower minimum in Terraform
      terraform: {code: *code1, from: "1.32", to: "1.30"}
      expect: {matched: true}
    - name: a node pool skips to its control plane
      terraform:
        code: &code2 |
          resource "google_container_cluster" "a" {
            name = "a"
            min_master_version = "1.32"
          }
          resource "google_container_node_pool" "a" {
            cluster = google_container_cluster.a.id
            version = "$VERSION"
          }
        from: "1.30"
        to: "1.32"
      expect: {matched: true}
    - name: a node pool passes its control plane
      terraform: {code: *code2, from: "1.32", to: "1.33"}
      expect: {warnings: [worker-too-new], matched: true}
