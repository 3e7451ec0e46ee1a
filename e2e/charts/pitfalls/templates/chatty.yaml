# One key brings a further annotation along, and the other is an argument.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: chatty
spec:
  selector:
    matchLabels: { app: chatty }
  template:
    metadata:
      labels: { app: chatty }
      {{- with .Values.chatty.podAnnotations }}
      annotations:
        kubectl.kubernetes.io/default-container: app
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
          args:
            - --serve
            {{- range $name, $value := .Values.chatty.headerLabels }}
            - {{ printf "--header=%s=%s" $name $value | quote }}
            {{- end }}
