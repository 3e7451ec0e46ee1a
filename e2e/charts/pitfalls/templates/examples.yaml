{{- with .Values.examples.extraConfig }}
# Setting anything under the parent makes this object.
apiVersion: v1
kind: ConfigMap
metadata:
  name: example
  annotations: {{- toYaml .annotations | nindent 4 }}
{{- end }}
