# Without `annotations` to open the block, `extraAnnotations` lands under labels.
apiVersion: v1
kind: ConfigMap
metadata:
  name: opened
  labels:
    app: opened
  {{- with .Values.opened.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
    {{- with .Values.opened.extraAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
