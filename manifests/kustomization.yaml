apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - crds/skewgate.yaml
  - namespace.yaml
  - skewgate.yaml
