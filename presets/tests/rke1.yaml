apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: rke1
spec:
  presets: [rke1]
  cases:
    - name: the next minor
      terraform:
        code: |
          resource "rke_cluster" "a" { kubernetes_version = "$VERSION" }
        from: v1.27.16-rancher1-1
        to: v1.28.15-rancher1-1
      expect: {matched: true}
    - name: another build
      terraform:
        code: |
          resource "rke_cluster" "a" { kubernetes_version = "$VERSION" }
        from: v1.28.15-rancher1-1
        to: v1.28.15-rancher1-2
      expect: {matched: true}
    - name: a skip
      terraform:
        code: |
          resource "rke_cluster" "a" { kubernetes_version = "$VERSION" }
        from: v1.26.15-rancher1-1
        to: v1.28.15-rancher1-1
      expect: {warnings: [version-skip], says: ["via 1.27"], matched: true}
    - name: a minor back
      terraform:
        code: |
          resource "rke_cluster" "a" { kubernetes_version = "$VERSION" }
        from: v1.28.15-rancher1-1
        to: v1.27.16-rancher1-1
      expect: {warnings: [version-rollback], matched: true}
    - name: a skip in the YAML
      terraform:
        code: |
          resource "rke_cluster" "a" { cluster_yaml = "kubernetes_version: $VERSION" }
        from: v1.26.15-rancher1-1
        to: v1.28.15-rancher1-1
      expect: {warnings: [version-skip], matched: true}
    - name: the image wins
      terraform:
        code: |
          resource "rke_cluster" "a" {
            kubernetes_version = "$VERSION"
            system_images { kubernetes = "rancher/hyperkube:v1.26.15-rancher1" }
          }
        from: v1.26.15-rancher1-1
        to: v1.28.15-rancher1-1
      expect: {matched: true}
    - name: a skip under Rancher
      terraform:
        code: |
          resource "rancher2_cluster" "a" {
            rke_config { kubernetes_version = "$VERSION" }
          }
        from: v1.26.15-rancher1-1
        to: v1.28.15-rancher1-1
      expect: {warnings: [version-skip], matched: true}
    - name: an RKE2 cluster
      terraform:
        code: |
          resource "rancher2_cluster_v2" "a" { kubernetes_version = "$VERSION" }
        from: v1.26.15+rke2r1
        to: v1.28.15+rke2r1
      expect: {matched: false}
