extraMeta: {}
deployment:
  tags: {}
queues:
  mail: { size: 1 }
agent:
  labels: |
    release: {{ .Release.Name }}
  annotations: null
