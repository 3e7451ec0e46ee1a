apiVersion: v2
name: strict
version: 0.1.0
description: Its schema refuses unknown keys, even one that a template reads
