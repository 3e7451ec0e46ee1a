apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-web
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "web") | nindent 4 }}
spec:
  selector:
    {{- include "selectorLabels" (list . "web") | nindent 4 }}
  ports:
    - name: http
      port: 8080
