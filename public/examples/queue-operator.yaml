---
# Source: queue-operator/crds/brokers.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: brokers.queues.example.com
spec:
  group: queues.example.com
  scope: Namespaced
  names:
    kind: Broker
    plural: brokers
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
                replicas:
                  type: integer
                tuning:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true

---
# Source: queue-operator/crds/queues.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.queues.example.com
spec:
  group: queues.example.com
  scope: Namespaced
  names:
    kind: Queue
    plural: queues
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
                broker:
                  type: string
                durable:
                  type: boolean

---
# Source: queue-operator/templates/serviceaccount.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: demo-operator
  namespace: demo
  labels:
    app.kubernetes.io/name: queue-operator
    app.kubernetes.io/component: operator
    helm.sh/chart: queue-operator-1.8.0

---
# Source: queue-operator/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo-operator
  namespace: demo
  labels:
    app.kubernetes.io/name: queue-operator
    app.kubernetes.io/component: operator
    helm.sh/chart: queue-operator-1.8.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: queue-operator
      app.kubernetes.io/component: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: queue-operator
        app.kubernetes.io/component: operator
    spec:
      serviceAccountName: demo-operator
      containers:
        - name: operator
          image: example.com/queue-operator:1.8.0
