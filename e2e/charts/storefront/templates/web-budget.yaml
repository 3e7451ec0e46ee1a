apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}-web
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "web") | nindent 4 }}
spec:
  minAvailable: 1
  selector:
    matchLabels:
      {{- include "selectorLabels" (list . "web") | nindent 6 }}
