{{- define "bookshop.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "bookshop.labels" -}}
{{ include "bookshop.selector" . }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- with .Values.commonLabels }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "bookshop.image" -}}
{{ required "Name an image in image.repository." .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}
