# The key writes a second block, which hides the hook annotation.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hook
  annotations:
    helm.sh/hook: pre-install
  {{- with .Values.hook.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
