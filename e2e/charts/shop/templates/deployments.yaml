{{- range $name := list "web" "worker" }}
{{- $component := index $.Values $name }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.name" $ }}-{{ $name }}
  labels:
    {{- include "shop.labels" $ | nindent 4 }}
  {{- with merge (dict) $component.deploymentAnnotations $.Values.global.deploymentAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  replicas: {{ $component.replicas | default 1 }}
  selector:
    matchLabels:
      app: {{ $name }}
  template:
    metadata:
      labels:
        app: {{ $name }}
        {{- include "shop.labels" $ | nindent 8 }}
      annotations:
        checksum/jobs: {{ include (print $.Template.BasePath "/job-template.yaml") $ | sha256sum }}
        {{- with $component.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      containers:
        - name: {{ $name }}
          image: example.com/{{ $name }}:1.0
{{- end }}
