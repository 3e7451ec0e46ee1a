commonLabels: {}
deploymentAnnotations: {}
jobAnnotations: {}
jobPodAnnotations: {}
