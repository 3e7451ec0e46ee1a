# The shared key reaches the first object only when that object's own key opens the block.
apiVersion: v1
kind: ConfigMap
metadata:
  name: gated
  {{- with .Values.gated.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
    {{- with $.Values.gated.sharedAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- end }}
{{- range $name := list "one" "two" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: gated-{{ $name }}
  annotations: {{- toYaml $.Values.gated.sharedAnnotations | nindent 4 }}
{{- end }}
