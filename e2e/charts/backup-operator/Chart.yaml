apiVersion: v2
name: backup-operator
description: An operator with templated CRDs, for the page's examples
version: 0.9.2
