{{- range .Values.queues }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: queue-{{ .name }}
  {{- with .labels }}
  labels: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  size: {{ .size | quote }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pairs
  labels:
    {{- range .Values.pairs.tags }}
    {{ .tag }}: {{ .content | quote }}
    {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: items
  labels:
    {{- range .Values.lines.labels }}
    {{ . }}
    {{- end }}
  annotations:
    {{- range .Values.maps.annotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
