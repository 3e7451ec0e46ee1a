{{- define "parts.metadata" -}}
name: {{ .name }}
{{- with .settings.labels }}
labels: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
