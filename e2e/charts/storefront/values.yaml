commonLabels: {}
global:
  deploymentAnnotations: {}
  statefulsetAnnotations: {}
  podLabels: {}
web:
  deploymentAnnotations: {}
checkout:
  deploymentAnnotations: {}
cache:
  statefulsetAnnotations: {}
sitemap:
  jobLabels: {}
