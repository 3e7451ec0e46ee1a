apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-settings
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "web") | nindent 4 }}
data:
  CURRENCY: EUR
  CACHE_HOST: {{ .Release.Name }}-cache
