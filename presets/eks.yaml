apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: eks
spec:
  systems:
    - name: eks
      title: Amazon EKS
      isKubernetes: true
      summary: An EKS control plane moves one minor at a time. It can go back one minor, within 7 days of the upgrade.
      sources:
        - https://docs.aws.amazon.com/eks/latest/best-practices/rollback-cluster-upgrades.html
        - https://github.com/eksctl-io/eksctl/tree/main/pkg/actions/cluster
        - https://github.com/hashicorp/terraform-provider-aws/blob/main/internal/service/eks/cluster.go
        - https://github.com/crossplane-contrib/provider-aws/blob/master/apis/eks/v1beta1/types.go
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - A node group may skip minors, so it is only held against its control plane, and only in Terraform.
        - The age of the last upgrade is not known, so going back one minor always warns.
        - A file does not show an upgrade that EKS made by itself at the end of support.
        - A version under spec.initProvider is not read, since it counts only at creation.
      resources:
        - resource: {group: eksctl.io, kind: ClusterConfig, plural: clusterconfigs, scope: Cluster}
          version: metadata.version
          isFile: true
        - resource: {group: eks.aws.upbound.io, kind: Cluster, plural: clusters, scope: Cluster}
          version: spec.forProvider.version
          isRemote: true
          running: status.atProvider.version
        - resource: {group: eks.aws.m.upbound.io, kind: Cluster, plural: clusters, scope: Namespaced}
          version: spec.forProvider.version
          isRemote: true
          running: status.atProvider.version
        - resource: {group: eks.aws.crossplane.io, kind: Cluster, plural: clusters, scope: Cluster}
          version: spec.forProvider.version
          isRemote: true
          running: status.atProvider.version
      terraform:
        - {resources: [aws_eks_cluster], version: version, name: name}
        - {resources: [aws_eks_node_group], version: version, isPool: true, cluster: cluster_name}
        # Release 21 of the module has renamed its inputs.
        - {modules: &module [terraform-aws-modules/eks/aws], version: kubernetes_version, name: name}
        - {modules: *module, version: cluster_version, name: cluster_name}
        - {modules: *module, version: "eks_managed_node_groups[*].kubernetes_version", isPool: true}
        - {modules: *module, version: "eks_managed_node_groups[*].cluster_version", isPool: true}
        - {modules: *module, version: eks_managed_node_group_defaults.cluster_version, isPool: true}
        - {modules: *module, version: "self_managed_node_groups[*].kubernetes_version", isPool: true}
        - {modules: *module, version: "self_managed_node_groups[*].cluster_version", isPool: true}
        - {modules: *module, version: self_managed_node_group_defaults.cluster_version, isPool: true}
        - modules: &groups
            - terraform-aws-modules/eks/aws//modules/eks-managed-node-group
            - terraform-aws-modules/eks/aws//modules/self-managed-node-group
          version: kubernetes_version
          isPool: true
          cluster: cluster_name
        - {modules: *groups, version: cluster_version, isPool: true, cluster: cluster_name}
      aliases: [eksctl]
      upgrades:
        - {maxMinors: 1, strength: Enforced}
      downgrades:
        - {maxMinors: 1, strength: Enforced, way: create a new cluster and move the workloads}
        - {maxMinors: 0, strength: Unconfirmed, way: check that the upgrade is less than 7 days old}
