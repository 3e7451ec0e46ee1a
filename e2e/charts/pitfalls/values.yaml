picked:
  labels: {}

selecting:
  podLabels: {}
  annotations: {}

opened:
  annotations: {}
  extraAnnotations: {}

gated:
  annotations: {}
  sharedAnnotations: {}

exclusive:
  oldLabels: {}
  newLabels: {}

appended:
  labels: {}
  extraLabels: {}

hook:
  annotations: {}

chatty:
  podAnnotations: {}
  headerLabels: {}

accounts:
  extraAnnotations: {}
  annotations: {}
  admin:
    annotations: {}

text:
  labels: {}
  annotations: {}
  podAnnotations: {}

unquoted:
  labels: {}

misnamed:
  addRouterLabels:
  targetLabels: []
  podAnnotations:
    agent: {}
  serviceLabels: {}

examples:
  extraConfig: {}
  #   annotations:
  #     example.com/note: makes a further object

secret:
  labels: {}

misindented:
  annotations: {}
