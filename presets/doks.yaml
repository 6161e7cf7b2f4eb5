apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: doks
spec:
  systems:
    - name: doks
      title: DigitalOcean Kubernetes
      summary: >-
        It moves one minor at a time, as Kubernetes does. For any lower version, Terraform's provider destroys the cluster.
      sources:
        - https://github.com/digitalocean/terraform-provider-digitalocean/blob/main/digitalocean/kubernetes/resource_kubernetes_cluster.go
        - https://kubernetes.io/releases/version-skew-policy/
      checked: "2026-12-31"
      newest: "1.36"
      limits:
        - Its node pools have no version of their own.
        - The number after -do. is compared only by a plan.
      isKubernetes: true
      terraform:
        - {resources: [digitalocean_kubernetes_cluster], version: version, replaces: Down}
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {never: true, strength: Enforced, way: "keep this version, or move the workloads to a new cluster first"}
