apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: schedules.backups.example.com
  annotations:
    {{- toYaml .Values.crds.annotations | nindent 4 }}
spec:
  group: backups.example.com
  scope: Namespaced
  names:
    kind: Schedule
    plural: schedules
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                cron:
                  type: string
                keep:
                  type: integer
