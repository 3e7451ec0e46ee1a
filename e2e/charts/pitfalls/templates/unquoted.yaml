# Values are printed bare, so "true" stops being text.
apiVersion: v1
kind: ConfigMap
metadata:
  name: unquoted
  labels:
    app: unquoted
    {{- range $name, $value := .Values.unquoted.labels }}
    {{ $name }}: {{ $value }}
    {{- end }}
