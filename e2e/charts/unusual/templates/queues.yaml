{{- range $name, $queue := .Values.queues }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "parts.metadata" (dict "name" $name "settings" $queue) | nindent 2 }}
{{- end }}
