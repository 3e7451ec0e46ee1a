apiVersion: v2
name: unusual
description: Keys whose names say nothing, keys that only a library's helper reads, and keys that take text
version: 1.0.0
dependencies:
  - name: parts
    version: 1.0.0
