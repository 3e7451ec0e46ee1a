apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.name" . }}-jobs
  labels:
    {{- include "shop.labels" . | nindent 4 }}
data:
  report.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: {{ `"{{ .Name }}"` }}
      {{- with .Values.jobAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{ `{{- if .Deadline }}` }}
      activeDeadlineSeconds: {{ `{{ .Deadline }}` }}
      {{ `{{- end }}` }}
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: example.com/report:1.0
