apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-checkout
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "checkout") | nindent 4 }}
spec:
  selector:
    {{- include "selectorLabels" (list . "checkout") | nindent 4 }}
  ports:
    - name: http
      port: 8080
