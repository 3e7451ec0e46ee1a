# Any label is harmless here, except the one that the selector picks.
{{- $labels := merge (dict) .Values.picked.labels (dict "app.kubernetes.io/name" "picked") }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: picked
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- pick $labels "app.kubernetes.io/name" | toYaml | nindent 6 }}
  template:
    metadata:
      labels: {{- toYaml $labels | nindent 8 }}
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
