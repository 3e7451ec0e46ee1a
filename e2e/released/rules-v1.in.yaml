apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app.kubernetes.io/name: web
    helm.sh/chart: shop-1.0.0
    heritage: Helm
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: web
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
    spec:
      containers:
        - name: web
          image: web:1
---
apiVersion: example.com/v1
kind: Worker
metadata:
  name: queue
  labels:
    cost-center: cc-200
spec:
  pools:
    - size: 2
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: templates
data:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: run
---
apiVersion: v1
kind: Secret
metadata:
  name: token
