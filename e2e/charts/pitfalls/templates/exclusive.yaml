# Each key works alone, and the two together fail the render.
{{- if and .Values.exclusive.oldLabels .Values.exclusive.newLabels }}
{{- fail "set only one of the two" }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: exclusive-old
  labels: {{- toYaml .Values.exclusive.oldLabels | nindent 4 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: exclusive-new
  labels: {{- toYaml .Values.exclusive.newLabels | nindent 4 }}
