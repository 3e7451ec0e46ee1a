{{/* Each takes a list: the root context, and the component's name. */}}
{{- define "selectorLabels" -}}
app.kubernetes.io/name: {{ (first .).Chart.Name }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "labels" -}}
{{ include "selectorLabels" . }}
helm.sh/chart: {{ (first .).Chart.Name }}-{{ (first .).Chart.Version }}
{{- with (first .).Values.commonLabels }}
{{ toYaml . }}
{{- end }}
{{- end }}
