# Both keys take only text.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: agent
  labels: {{- tpl .Values.agent.labels . | nindent 4 }}
  {{- with .Values.agent.annotations }}
  annotations: {{- tpl . $ | nindent 4 }}
  {{- end }}
