apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: east
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: east}
