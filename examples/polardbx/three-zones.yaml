# Ten compute nodes: three in zone a, a third of them in zone b, and the rest in zone c.
apiVersion: polardbx.aliyun.com/v1
kind: PolarDBXCluster
metadata:
  name: orders
spec:
  topology:
    nodes:
      cn:
        replicas: 10
    rules:
      selectors:
        - name: zone-a
          nodeSelector:
            nodeSelectorTerms:
              - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]
        - name: zone-b
          nodeSelector:
            nodeSelectorTerms:
              - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]
        - name: zone-c
          nodeSelector:
            nodeSelectorTerms:
              - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [c]}]
      components:
        cn:
          - {name: zone-a, replicas: "30%", selector: {reference: zone-a}}
          - {name: zone-b, replicas: "1/3", selector: {reference: zone-b}}
          - {name: zone-c, selector: {reference: zone-c}}
