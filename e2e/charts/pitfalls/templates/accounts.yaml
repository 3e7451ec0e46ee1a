# The admin's own key replaces the shared one, where one would expect a merge. A third key is printed after them.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: account-admin
  annotations:
    {{- with .Values.accounts.admin.annotations | default .Values.accounts.annotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
    {{- with .Values.accounts.extraAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: account-reader
  annotations: {{- toYaml .Values.accounts.annotations | nindent 4 }}
