commonLabels: {}
deploymentAnnotations: {}
crds:
  annotations:
    argocd.argoproj.io/sync-options: ServerSideApply=true
