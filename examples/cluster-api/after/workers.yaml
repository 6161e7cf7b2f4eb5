apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: east-workers
spec:
  clusterName: east
  replicas: 5
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: east}
  template:
    spec:
      clusterName: east
      version: v1.32.4
      bootstrap: {dataSecretName: east-workers}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: east}
