---
# Source: backup-operator/templates/serviceaccount.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: demo-operator
  namespace: demo
  labels:
    app.kubernetes.io/name: backup-operator
    app.kubernetes.io/component: operator
    helm.sh/chart: backup-operator-0.9.2

---
# Source: backup-operator/templates/crd-backups.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.backups.example.com
  annotations:
    argocd.argoproj.io/sync-options: ServerSideApply=true
spec:
  group: backups.example.com
  scope: Namespaced
  names:
    kind: Backup
    plural: backups
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                claim:
                  type: string

---
# Source: backup-operator/templates/crd-restores.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: restores.backups.example.com
  annotations:
    argocd.argoproj.io/sync-options: ServerSideApply=true
spec:
  group: backups.example.com
  scope: Namespaced
  names:
    kind: Restore
    plural: restores
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                backup:
                  type: string

---
# Source: backup-operator/templates/crd-schedules.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: schedules.backups.example.com
  annotations:
    argocd.argoproj.io/sync-options: ServerSideApply=true
spec:
  group: backups.example.com
  scope: Namespaced
  names:
    kind: Schedule
    plural: schedules
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                cron:
                  type: string
                keep:
                  type: integer

---
# Source: backup-operator/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo-operator
  namespace: demo
  labels:
    app.kubernetes.io/name: backup-operator
    app.kubernetes.io/component: operator
    helm.sh/chart: backup-operator-0.9.2
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: backup-operator
      app.kubernetes.io/component: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: backup-operator
        app.kubernetes.io/component: operator
    spec:
      serviceAccountName: demo-operator
      containers:
        - name: operator
          image: example.com/backup-operator:0.9.2
