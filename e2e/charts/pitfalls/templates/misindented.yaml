# Only the first line gets the extra indentation, so one entry renders and two do not.
apiVersion: v1
kind: ConfigMap
metadata:
  name: misindented
  {{- with .Values.misindented.annotations }}
  annotations:
  {{ toYaml . | indent 4 }}
  {{- end }}
