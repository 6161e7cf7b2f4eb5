apiVersion: v1
kind: Namespace
metadata:
  name: skewgate
  labels:
    pod-security.kubernetes.io/enforce: restricted
