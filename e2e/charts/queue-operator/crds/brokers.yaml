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
