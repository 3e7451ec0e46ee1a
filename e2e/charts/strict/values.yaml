service:
  labels: {}
  # annotations: {}
