apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: eks
spec:
  presets: [eks]
  cases:
    - name: the next minor
      old: &older
        apiVersion: eksctl.io/v1alpha5
        kind: ClusterConfig
        metadata: {name: a, version: "1.31"}
      patch: {metadata: {version: "1.32"}}
      expect: {matched: true}
    - name: a skip
      old: *older
      patch: {metadata: {version: "1.33"}}
      expect: {errors: [version-skip], says: ["via 1.32"], matched: true}
    - name: a minor back
      old: &newer
        apiVersion: eksctl.io/v1alpha5
        kind: ClusterConfig
        metadata: {name: a, version: "1.34"}
      patch: {metadata: {version: "1.33"}}
      expect: {warnings: [version-rollback], matched: true}
    - name: two minors back
      old: *newer
      patch: {metadata: {version: "1.32"}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a minor that ends in zero
      old:
        apiVersion: eksctl.io/v1alpha5
        kind: ClusterConfig
        metadata: {name: a, version: "1.29"}
      patch: {metadata: {version: "1.30"}}
      expect: {matched: true}
    - name: the next minor in Upbound's Cluster
      old: &upbound
        apiVersion: eks.aws.upbound.io/v1beta1
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {version: "1.31"}}
      patch: {spec: {forProvider: {version: "1.32"}}}
      expect: {matched: true}
    - name: a skip in Upbound's Cluster
      old: *upbound
      patch: {spec: {forProvider: {version: "1.33"}}}
      expect: {errors: [version-skip], matched: true}
    - name: a step on from what runs in Upbound's Cluster
      old:
        apiVersion: eks.aws.upbound.io/v1beta1
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {version: "1.31"}}
        status: {atProvider: {version: "1.32"}}
      patch: {spec: {forProvider: {version: "1.33"}}}
      expect: {matched: true}
    - name: the next minor in Upbound's namespaced Cluster
      old: &namespaced
        apiVersion: eks.aws.m.upbound.io/v1beta1
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {version: "1.31"}}
      patch: {spec: {forProvider: {version: "1.32"}}}
      expect: {matched: true}
    - name: a skip in Upbound's namespaced Cluster
      old: *namespaced
      patch: {spec: {forProvider: {version: "1.33"}}}
      expect: {errors: [version-skip], matched: true}
    - name: a step on from what runs in Upbound's namespaced Cluster
      old:
        apiVersion: eks.aws.m.upbound.io/v1beta1
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {version: "1.31"}}
        status: {atProvider: {version: "1.32"}}
      patch: {spec: {forProvider: {version: "1.33"}}}
      expect: {matched: true}
    - name: the next minor in provider-aws
      old: &crossplane
        apiVersion: eks.aws.crossplane.io/v1beta1
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {version: "1.31"}}
      patch: {spec: {forProvider: {version: "1.32"}}}
      expect: {matched: true}
    - name: a skip in provider-aws
      old: *crossplane
      patch: {spec: {forProvider: {version: "1.33"}}}
      expect: {errors: [version-skip], matched: true}
    - name: a step on from what runs in provider-aws
      old:
        apiVersion: eks.aws.crossplane.io/v1beta1
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {version: "1.31"}}
        status: {atProvider: {version: "1.32"}}
      patch: {spec: {forProvider: {version: "1.33"}}}
      expect: {matched: true}
    - name: a skip that never ran is mended
      old:
        apiVersion: eks.aws.upbound.io/v1beta1
        kind: Cluster
        metadata: {name: a}
        spec: {forProvider: {version: "1.34"}}
        status: {atProvider: {version: "1.31"}}
      patch: {spec: {forProvider: {version: "1.32"}}}
      expect: {matched: true}
    - name: the next minor in Terraform
      terraform:
        code: &code1 |
          resource "aws_eks_cluster" "a" {
            version = "$VERSION"
          }
        from: "1.32"
        to: "1.33"
      expect: {matched: true}
    - name: a skip in Terraform
      terraform: {code: *code1, from: "1.31", to: "1.33"}
      expect: {warnings: [version-skip], matched: true}
    - name: a skip in Terraform's module
      terraform:
        code: |
          module "a" {
            source = "terraform-aws-modules/eks/aws"
            kubernetes_version = "$VERSION"
          }
        from: "1.31"
        to: "1.33"
      expect: {warnings: [version-skip], matched: true}
    - name: a node group skips to its control plane
      terraform:
        code: &code3 |
          resource "aws_eks_cluster" "a" {
            name = "a"
            version = "1.32"
          }
          resource "aws_eks_node_group" "a" {
            cluster_name = aws_eks_cluster.a.name
            version = "$VERSION"
          }
        from: "1.30"
        to: "1.32"
      expect: {matched: true}
    - name: a node group passes its control plane
      terraform: {code: *code3, from: "1.32", to: "1.33"}
      expect: {warnings: [worker-too-new], matched: true}
