apiVersion: v2
name: parts
type: library
version: 1.0.0
