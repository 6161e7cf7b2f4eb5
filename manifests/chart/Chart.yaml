apiVersion: v2
name: skewgate
description: An admission webhook that stops Kubernetes upgrades and replica layouts that cannot work
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [admission, webhook, cluster-api, gitops]
