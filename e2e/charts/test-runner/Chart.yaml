apiVersion: v2
name: test-runner
description: A server that makes Jobs from templates, for the page's examples
version: 3.1.0
