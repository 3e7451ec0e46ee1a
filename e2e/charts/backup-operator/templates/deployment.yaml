apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-operator
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "operator") | nindent 4 }}
  {{- with .Values.deploymentAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "selectorLabels" (list . "operator") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "selectorLabels" (list . "operator") | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name }}-operator
      containers:
        - name: operator
          image: example.com/backup-operator:{{ .Chart.Version }}
