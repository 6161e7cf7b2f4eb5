# The sum of the CN rules, in CEL, for the namespace "cel".
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: layout}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [polardbx.aliyun.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [polardbxclusters]}
  variables:
    - name: total
      expression: int(object.spec.topology.nodes.cn.replicas)
    - name: shares
      expression: object.spec.topology.rules.components.cn.filter(r, has(r.replicas)).map(r, string(r.replicas))
  validations:
    - message: the rules ask for too many replicas
      expression: >-
        variables.shares.map(s,
          s.endsWith('%+') ? (variables.total * int(s.split('%')[0]) + 99) / 100 :
          s.endsWith('%') ? variables.total * int(s.split('%')[0]) / 100 :
          s.contains('/') ? variables.total * int(s.split('/')[0]) / int(s.split('/')[1]) :
          int(s)).sum() <= variables.total
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: layout}
spec:
  policyName: layout
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: cel}
