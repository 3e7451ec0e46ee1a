apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}-cache
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" (list . "cache") | nindent 4 }}
  {{- with merge (dict) .Values.cache.statefulsetAnnotations .Values.global.statefulsetAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  serviceName: {{ .Release.Name }}-cache
  selector:
    matchLabels:
      {{- include "selectorLabels" (list . "cache") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "selectorLabels" (list . "cache") | nindent 8 }}
        {{- with .Values.global.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      containers:
        - name: cache
          image: example.com/storefront/cache:7.2
          volumeMounts:
            - name: data
              mountPath: /data
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
