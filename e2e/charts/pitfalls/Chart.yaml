apiVersion: v2
name: pitfalls
version: 0.1.0
description: Each template takes metadata in a way that misleads, as some public charts do
