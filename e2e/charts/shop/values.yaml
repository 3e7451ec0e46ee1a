commonLabels: {}

global:
  deploymentAnnotations: {}
  statefulsetAnnotations: {}

web:
  replicas: 2
  deploymentAnnotations: {}
  podAnnotations: {}

worker:
  deploymentAnnotations: {}
  # podAnnotations: {}

service:
  annotations:
    example.com/options: compress=true
    example.com/tier: public

jobAnnotations: {}

monitor:
  podMetadata: {}

ingress:
  enabled: false
  annotations: {}
