# A rule file in format 1, with every key that release 0.1.0 knew. Never change it.
version: 1
layers:
  - name: platform
    rules:
      - name: Owner
        exclude: { kinds: [Secret] }
        places: [object, pods, jobs, children, volumeClaims]
        labels:
          team: platform
          heritage: null
          cost-center: { default: shared }
          app: { copyFrom: app.kubernetes.io/name }
        annotations:
          literal: "${name} stays as it is"
          typed: 1.10
          argocd.argoproj.io/sync-options: { append: [ServerSideApply=true, Prune=false] }
      - name: Front
        match:
          - { kinds: [deploy, svc], labels: "app.kubernetes.io/name in (web)", namespaces: "de*" }
          - { kinds: Worker.example.com, sources: "*.yaml", annotations: literal }
        places: [object, pods, selectors]
        accept: [immutable]
        labels: { tier: front, chart: { renameFrom: helm.sh/chart } }
      - name: Switched off
        enabled: false
        labels: { never: written }
  - name: production
    enabled: true
    rules:
      - match: { kinds: workloads, names: "w*b" }
        patch: { spec: { replicas: 3, template: { spec: { containers: [{ name: web, image: "web:2" }] } } } }
        jsonPatch:
          - { op: add, path: /spec/revisionHistoryLimit, value: 3 }
      - match: { kinds: Job }
        embedded: true
        annotations: { made: at run time }
customPlaces:
  - { kind: Worker.example.com, path: "spec.pools[].podMeta", place: pods }
