apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-checkout
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "checkout") | nindent 4 }}
  {{- with merge (dict) .Values.checkout.deploymentAnnotations .Values.global.deploymentAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  replicas: 2
  selector:
    matchLabels:
      {{- include "selectorLabels" (list . "checkout") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "selectorLabels" (list . "checkout") | nindent 8 }}
        {{- with .Values.global.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      containers:
        - name: checkout
          image: example.com/storefront/checkout:2.4.0
          envFrom:
            - configMapRef:
                name: {{ .Release.Name }}-settings
          ports:
            - name: http
              containerPort: 8080
