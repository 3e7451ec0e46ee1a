# Differs between identical renders.
apiVersion: v1
kind: Secret
metadata:
  name: generated
  labels: {{- toYaml .Values.secret.labels | nindent 4 }}
stringData:
  password: pw-{{ randAlphaNum 16 }}
