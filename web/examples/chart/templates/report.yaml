{{- if .Values.report.enabled }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ .Release.Name }}-report
  labels:
    {{- include "bookshop.labels" . | nindent 4 }}
spec:
  schedule: {{ .Values.report.schedule | quote }}
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            app.kubernetes.io/name: report
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: {{ include "bookshop.image" . }}
              args: [report]
{{- end }}
