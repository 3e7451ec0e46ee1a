# A switch, a list and a map of components, all named like maps of metadata; and a key that breaks the YAML.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: misnamed
spec:
  selector:
    matchLabels: { app: misnamed }
  template:
    metadata:
      labels: { app: misnamed }
      annotations: {{- toYaml .Values.misnamed.podAnnotations.agent | nindent 8 }}
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
          args:
            - --router-labels={{ not (empty .Values.misnamed.addRouterLabels) }}
            - {{ printf "--targets=%s" (join "," .Values.misnamed.targetLabels) | quote }}
---
apiVersion: v1
kind: Service
metadata:
  name: misnamed
  labels:
    app: misnamed
    {{- with .Values.misnamed.serviceLabels }}
    {{- toYaml . | indent 4 }}
    {{- end }}
spec:
  ports:
    - port: 80
