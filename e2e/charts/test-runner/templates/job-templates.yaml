apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-job-templates
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "server") | nindent 4 }}
data:
  smoke-test.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: smoke-test-{{ "{{ .RunID }}" }}
      namespace: {{ "{{ .Namespace }}" }}
      {{- with .Values.jobAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      backoffLimit: 2
      template:
        {{- with .Values.jobPodAnnotations }}
        metadata:
          annotations:
            {{- toYaml . | nindent 12 }}
        {{- end }}
        spec:
          restartPolicy: Never
          containers:
            - name: smoke-test
              image: {{ "{{ .Image }}" }}
              {{ "{{- if .Args }}" }}
              args: {{ "{{ .Args }}" }}
              {{ "{{- end }}" }}
  load-test.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: load-test-{{ "{{ .RunID }}" }}
      namespace: {{ "{{ .Namespace }}" }}
      {{- with .Values.jobAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      backoffLimit: 2
      template:
        {{- with .Values.jobPodAnnotations }}
        metadata:
          annotations:
            {{- toYaml . | nindent 12 }}
        {{- end }}
        spec:
          restartPolicy: Never
          containers:
            - name: load-test
              image: {{ "{{ .Image }}" }}
              {{ "{{- if .Args }}" }}
              args: {{ "{{ .Args }}" }}
              {{ "{{- end }}" }}
