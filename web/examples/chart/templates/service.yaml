apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-web
  labels:
    {{- include "bookshop.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "bookshop.selector" . | nindent 4 }}
  ports:
    - port: 80
      targetPort: 8080
