---
# Source: test-runner/templates/serviceaccount.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: demo-server
  namespace: demo
  labels:
    app.kubernetes.io/name: test-runner
    app.kubernetes.io/component: server
    helm.sh/chart: test-runner-3.1.0

---
# Source: test-runner/templates/job-templates.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-job-templates
  namespace: demo
  labels:
    app.kubernetes.io/name: test-runner
    app.kubernetes.io/component: server
    helm.sh/chart: test-runner-3.1.0
data:
  smoke-test.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: smoke-test-{{ .RunID }}
      namespace: {{ .Namespace }}
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: smoke-test
              image: {{ .Image }}
              {{- if .Args }}
              args: {{ .Args }}
              {{- end }}
  load-test.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: load-test-{{ .RunID }}
      namespace: {{ .Namespace }}
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: load-test
              image: {{ .Image }}
              {{- if .Args }}
              args: {{ .Args }}
              {{- end }}

---
# Source: test-runner/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo-server
  namespace: demo
  labels:
    app.kubernetes.io/name: test-runner
    app.kubernetes.io/component: server
    helm.sh/chart: test-runner-3.1.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: test-runner
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: test-runner
        app.kubernetes.io/component: server
    spec:
      serviceAccountName: demo-server
      containers:
        - name: server
          image: example.com/test-runner:3.1.0
