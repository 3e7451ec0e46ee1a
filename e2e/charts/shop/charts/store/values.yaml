commonLabels: {}
statefulsetAnnotations: {}
persistence:
  size: 1Gi
  labels: {}
