apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    skewgate.dev/defaults: enabled
spec:
  replicas: 4
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      hostNetwork: true
      containers:
        - name: app
          image: shop/web:1.4.2
