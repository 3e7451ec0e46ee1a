# Labels are printed one block after another, so an entry can stand twice.
{{- range $name := list "one" "two" "three" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: appended-{{ $name }}
  labels:
    tier: back
    {{- if and $.Values.appended.labels (ne $name "three") }}
    {{- toYaml $.Values.appended.labels | nindent 4 }}
    {{- end }}
    {{- if and $.Values.appended.extraLabels (ne $name "one") }}
    {{- toYaml $.Values.appended.extraLabels | nindent 4 }}
    {{- end }}
{{- end }}
