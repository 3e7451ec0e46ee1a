# Of the pod's labels, only `tier` goes into the selector.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    {{- range $name, $value := .Values.deployment.tags }}
    {{ $name }}: {{ $value | quote }}
    {{- end }}
spec:
  selector:
    matchLabels:
      app: web
      {{- with .Values.extraMeta.tier }}
      tier: {{ . }}
      {{- end }}
  template:
    metadata:
      labels: {{- merge (dict "app" "web") .Values.extraMeta | toYaml | nindent 8 }}
      annotations:
        example.com/revision: {{ toYaml .Values.deployment | sha256sum | trunc 8 | quote }}
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
