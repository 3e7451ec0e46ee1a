apiVersion: v2
name: queue-operator
description: An operator with CRDs in crds/, for the page's examples
version: 1.8.0
