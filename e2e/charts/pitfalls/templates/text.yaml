# Labels may be given as text. Annotations go through `tpl` on the object, and twice on the pod.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: text
  {{- with .Values.text.labels }}
  labels: {{- ternary . (toYaml .) (kindIs "string" .) | nindent 4 }}
  {{- end }}
  annotations: {{- tpl (toYaml .Values.text.annotations) . | nindent 4 }}
spec:
  selector:
    matchLabels: { app: text }
  template:
    metadata:
      labels: { app: text }
      annotations: {{- tpl (tpl (toYaml .Values.text.podAnnotations) .) . | nindent 8 }}
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
