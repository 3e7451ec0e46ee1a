queues:
  - name: mail
    size: 1000000
  - name: sms
    size: 2
pairs:
  tags:
    - { tag: tier, content: back }
lines:
  labels: []
maps:
  annotations: []
notes: {}
