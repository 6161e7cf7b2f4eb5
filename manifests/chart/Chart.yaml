apiVersion: v2
name: skewgate
description: An admission webhook that guards replica layouts, version skew and Deployment defaults
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [admission, webhook, cluster-api, gitops]
