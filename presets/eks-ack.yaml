apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: eks-ack
spec:
  systems:
    - name: eks-ack
      title: Amazon EKS under ACK
      isKubernetes: true
      summary: >-
        The EKS controller of AWS Controllers for Kubernetes walks through the minors itself, so any upgrade is legal. It stops
        with a terminal error at a version below the cluster's.
      sources:
        - https://github.com/aws-controllers-k8s/eks-controller/blob/main/pkg/resource/cluster/hook.go
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - The status does not show what runs, so lowering a target that was not reached yet needs an override.
        - So does lowering the version for a rollback that is made outside the controller.
        - Early releases of the controller pass a skip on to EKS, which refuses it, and that is not checked.
        - Node groups are not read.
      resources:
        - resource: {group: eks.services.k8s.aws, kind: Cluster, plural: clusters, scope: Namespaced}
          version: spec.version
          isRemote: true
      downgrades:
        - {maxMinors: 0, strength: Enforced, way: "roll back with the EKS API, or create a new cluster"}
