{{- if .Values.test }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: test-{{ randAlpha 12 | lower }}
{{- end }}
