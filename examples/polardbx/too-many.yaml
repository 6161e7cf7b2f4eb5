# Refused: both halves of five round up, which makes six.
apiVersion: polardbx.aliyun.com/v1
kind: PolarDBXCluster
metadata:
  name: payments
spec:
  topology:
    nodes:
      cn:
        replicas: 5
    rules:
      components:
        cn:
          - {name: east, replicas: "50%+"}
          - {name: west, replicas: "50%+"}
