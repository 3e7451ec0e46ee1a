apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata:
  name: {{ include "shop.name" . }}
  labels:
    {{- include "shop.labels" . | nindent 4 }}
spec:
  replicas: 1
  {{- with .Values.monitor.podMetadata }}
  podMetadata:
    {{- toYaml . | nindent 4 }}
  {{- end }}
