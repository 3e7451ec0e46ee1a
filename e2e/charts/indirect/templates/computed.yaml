{{- range $part := list "api" "ui" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $part }}
  {{- with index $.Values (printf "%sTags" $part) }}
  labels: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with get $.Values.notes $part }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
