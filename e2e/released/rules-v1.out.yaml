apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app.kubernetes.io/name: web
    team: platform
    cost-center: shared
    app: web
    tier: front
    chart: shop-1.0.0
  annotations:
    literal: ${name} stays as it is
    typed: "1.10"
    argocd.argoproj.io/sync-options: ServerSideApply=true,Prune=false
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: web
      tier: front
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
        team: platform
        cost-center: shared
        app: web
        tier: front
      annotations:
        literal: ${name} stays as it is
        typed: "1.10"
        argocd.argoproj.io/sync-options: ServerSideApply=true,Prune=false
    spec:
      containers:
        - name: web
          image: web:2
  replicas: 3
  revisionHistoryLimit: 3
---
apiVersion: example.com/v1
kind: Worker
metadata:
  name: queue
  labels:
    cost-center: cc-200
    team: platform
    tier: front
  annotations:
    literal: ${name} stays as it is
    typed: "1.10"
    argocd.argoproj.io/sync-options: ServerSideApply=true,Prune=false
spec:
  pools:
    - size: 2
      podMeta:
        labels:
          team: platform
          cost-center: shared
          tier: front
        annotations:
          literal: ${name} stays as it is
          typed: "1.10"
          argocd.argoproj.io/sync-options: ServerSideApply=true,Prune=false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: templates
  labels:
    team: platform
    cost-center: shared
  annotations:
    literal: ${name} stays as it is
    typed: "1.10"
    argocd.argoproj.io/sync-options: ServerSideApply=true,Prune=false
data:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: run
      annotations:
        made: at run time
---
apiVersion: v1
kind: Secret
metadata:
  name: token
