---
# Source: storefront/templates/web-budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: demo-web
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: web
    helm.sh/chart: storefront-2.4.0
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: storefront
      app.kubernetes.io/component: web

---
# Source: storefront/templates/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-settings
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: web
    helm.sh/chart: storefront-2.4.0
data:
  CURRENCY: EUR
  CACHE_HOST: demo-cache

---
# Source: storefront/templates/cache-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: demo-cache
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: cache
    helm.sh/chart: storefront-2.4.0
spec:
  selector:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: cache
  ports:
    - name: cache
      port: 6379

---
# Source: storefront/templates/checkout-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: demo-checkout
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: checkout
    helm.sh/chart: storefront-2.4.0
spec:
  selector:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: checkout
  ports:
    - name: http
      port: 8080

---
# Source: storefront/templates/web-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: demo-web
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: web
    helm.sh/chart: storefront-2.4.0
spec:
  selector:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: web
  ports:
    - name: http
      port: 8080

---
# Source: storefront/templates/checkout-deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo-checkout
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: checkout
    helm.sh/chart: storefront-2.4.0
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: storefront
      app.kubernetes.io/component: checkout
  template:
    metadata:
      labels:
        app.kubernetes.io/name: storefront
        app.kubernetes.io/component: checkout
    spec:
      containers:
        - name: checkout
          image: example.com/storefront/checkout:2.4.0
          envFrom:
            - configMapRef:
                name: demo-settings
          ports:
            - name: http
              containerPort: 8080

---
# Source: storefront/templates/web-deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo-web
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: web
    helm.sh/chart: storefront-2.4.0
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: storefront
      app.kubernetes.io/component: web
  template:
    metadata:
      labels:
        app.kubernetes.io/name: storefront
        app.kubernetes.io/component: web
    spec:
      containers:
        - name: web
          image: example.com/storefront/web:2.4.0
          envFrom:
            - configMapRef:
                name: demo-settings
          ports:
            - name: http
              containerPort: 8080

---
# Source: storefront/templates/cache-statefulset.yaml
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: demo-cache
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: cache
    helm.sh/chart: storefront-2.4.0
spec:
  serviceName: demo-cache
  selector:
    matchLabels:
      app.kubernetes.io/name: storefront
      app.kubernetes.io/component: cache
  template:
    metadata:
      labels:
        app.kubernetes.io/name: storefront
        app.kubernetes.io/component: cache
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

---
# Source: storefront/templates/sitemap-cronjob.yaml
apiVersion: batch/v1
kind: CronJob
metadata:
  name: demo-sitemap
  namespace: demo
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/component: sitemap
    helm.sh/chart: storefront-2.4.0
spec:
  schedule: "30 2 * * *"
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            app.kubernetes.io/name: storefront
            app.kubernetes.io/component: sitemap
        spec:
          restartPolicy: OnFailure
          containers:
            - name: sitemap
              image: example.com/storefront/web:2.4.0
              args: [build-sitemap]
