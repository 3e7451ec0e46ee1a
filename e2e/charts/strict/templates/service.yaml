apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- toYaml .Values.service.labels | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  ports:
    - port: 80
