apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "web") | nindent 4 }}
  {{- with merge (dict) .Values.web.deploymentAnnotations .Values.global.deploymentAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  replicas: 2
  selector:
    matchLabels:
      {{- include "selectorLabels" (list . "web") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "selectorLabels" (list . "web") | nindent 8 }}
        {{- with .Values.global.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      containers:
        - name: web
          image: example.com/storefront/web:2.4.0
          envFrom:
            - configMapRef:
                name: {{ .Release.Name }}-settings
          ports:
            - name: http
              containerPort: 8080
