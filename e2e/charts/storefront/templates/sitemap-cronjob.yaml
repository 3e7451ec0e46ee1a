apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ .Release.Name }}-sitemap
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "sitemap") | nindent 4 }}
spec:
  schedule: "30 2 * * *"
  jobTemplate:
    {{- with .Values.sitemap.jobLabels }}
    metadata:
      labels:
        {{- toYaml . | nindent 8 }}
    {{- end }}
    spec:
      template:
        metadata:
          labels:
            {{- include "selectorLabels" (list . "sitemap") | nindent 12 }}
            {{- with .Values.global.podLabels }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
        spec:
          restartPolicy: OnFailure
          containers:
            - name: sitemap
              image: example.com/storefront/web:2.4.0
              args: [build-sitemap]
