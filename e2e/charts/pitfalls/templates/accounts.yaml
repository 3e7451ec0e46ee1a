# The admin's own key replaces the shared one, where one would expect a merge.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: account-admin
  annotations: {{- .Values.accounts.admin.annotations | default .Values.accounts.annotations | toYaml | nindent 4 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: account-reader
  annotations: {{- toYaml .Values.accounts.annotations | nindent 4 }}
