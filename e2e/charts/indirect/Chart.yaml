apiVersion: v2
name: indirect
description: Takes its metadata in lists, and under names that its templates compute.
version: 0.1.0
