# Pod labels feed the selector, and annotations feed the claim template.
{{- $labels := merge (dict "app" "selecting") .Values.selecting.podLabels }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: selecting
  annotations: {{- toYaml .Values.selecting.annotations | nindent 4 }}
spec:
  serviceName: selecting
  selector:
    matchLabels: {{- toYaml $labels | nindent 6 }}
  volumeClaimTemplates:
    - metadata:
        name: data
        annotations: {{- toYaml .Values.selecting.annotations | nindent 10 }}
  template:
    metadata:
      labels: {{- toYaml $labels | nindent 8 }}
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
