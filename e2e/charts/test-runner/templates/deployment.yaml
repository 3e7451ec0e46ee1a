apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-server
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "server") | nindent 4 }}
  {{- with .Values.deploymentAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "selectorLabels" (list . "server") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "selectorLabels" (list . "server") | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name }}-server
      containers:
        - name: server
          image: example.com/test-runner:{{ .Chart.Version }}
