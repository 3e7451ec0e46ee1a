apiVersion: v2
name: store
version: 0.3.0
