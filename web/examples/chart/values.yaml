# Labels for every object.
commonLabels: {}

image:
  # Where the shop's image comes from.
  repository: registry.example.com/bookshop
  # The chart's appVersion, unless you name another.
  tag: ""

web:
  # How many pods serve the shop.
  replicas: 1
  # Labels for the shop's pods.
  podLabels: {}
  # Annotations for the shop's pods.
  podAnnotations: {}

service:
  # How the shop is reached.
  type: ClusterIP

report:
  # Whether a CronJob sends the sales report.
  enabled: true
  # When it does.
  schedule: "0 3 * * *"
