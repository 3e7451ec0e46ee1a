apiVersion: v2
name: shop
version: 1.2.0
description: A well-behaved chart with a hook, a crds/ folder, an aliased subchart and a Job template in a ConfigMap
dependencies:
  - name: store
    alias: cache
    version: 0.3.0
