apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-cache
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "cache") | nindent 4 }}
spec:
  selector:
    {{- include "selectorLabels" (list . "cache") | nindent 4 }}
  ports:
    - name: cache
      port: 6379
