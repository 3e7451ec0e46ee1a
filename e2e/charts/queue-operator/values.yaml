commonLabels: {}
deploymentAnnotations: {}
