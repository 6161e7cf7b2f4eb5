apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: rke1
spec:
  systems:
    - name: rke1
      title: RKE1
      isKubernetes: true
      summary: RKE1 should move one minor at a time, and goes back to an earlier one by restoring a snapshot.
      sources:
        - https://github.com/rancher/rke1-docs/blob/main/docs/upgrades/upgrades.md
        - https://github.com/rancher/terraform-provider-rke/blob/master/docs/resources/cluster.md
        - https://github.com/rancher/terraform-provider-rancher2/blob/master/rancher2/schema_cluster_rke_config.go
      checked: "2026-12-31"
      newest: "1.32"
      # Ansible's variables are often in a cluster.yml too, so the version has to be spelt as RKE spells it.
      files:
        - glob: &names "{cluster,rancher-cluster}.{yml,yaml}"
          image: system_images.kubernetes
          when: &overridden
            - path: system_images.kubernetes
              contains: &builds [-rancher1, -rancher2, -rancher3, -rancher4, -rancher5, -rancher6, -rancher7, -rancher8, -rancher9]
        - {glob: *names, version: kubernetes_version, when: [{path: kubernetes_version, contains: *builds}], unless: *overridden}
      terraform:
        # The image wins over the version, and both win over the YAML.
        - {resources: [rke_cluster], image: "system_images[0].kubernetes"}
        - {resources: [rke_cluster], version: kubernetes_version}
        - {resources: [rke_cluster], image: cluster_yaml.system_images.kubernetes}
        - {resources: [rke_cluster], version: cluster_yaml.kubernetes_version}
        - {resources: [rancher2_cluster], version: "rke_config[0].kubernetes_version"}
      upgrades:
        - {maxMinors: 1, strength: Recommended}
      downgrades:
        - {maxMinors: 0, strength: Recommended, way: restore an etcd snapshot of the older version}
      limits:
        - Rancher's cluster templates are not followed, so a change there gets version-untraced.
