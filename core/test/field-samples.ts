import { CLAIM_SPEC, object } from "./objects.ts";

const pod = (container: string, spec = ""): string =>
  object("v1 Pod NAME", `spec: { containers: [{ name: a, image: a, ${container} }], ${spec} }`);
const service = (spec: string): string => object("v1 Service NAME", `spec: { ${spec} }`);
const widget = (spec: string): string => object("example.org/v1 Widget NAME", `spec: { ${spec} }`);
const job = (spec: string): string =>
  object(
    "batch/v1 Job NAME",
    `spec: { template: { spec: { containers: [{ name: a, image: a }], restartPolicy: Never } }, ${spec} }`,
  );

const apps = (kind: string, spec: string, podSpec = ""): string =>
  object(
    `apps/v1 ${kind} NAME`,
    `spec: { selector: { matchLabels: { a: b } }, ${spec},
    template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: a }], ${podSpec} } } }`,
  );
const cronJob = (spec: string): string =>
  object(
    "batch/v1 CronJob NAME",
    `spec: { jobTemplate: { spec: { template: { spec: { containers: [{ name: a, image: a }], restartPolicy: Never } } } }, ${spec} }`,
  );
const ingressPath = (path: string): string =>
  object(
    "networking.k8s.io/v1 Ingress NAME",
    `spec: { rules: [{ http: { paths: [{ ${path}, backend: { service: { name: a, port: { number: 80 } } } }] } }] }`,
  );
const peer = (fields: string): string =>
  object("networking.k8s.io/v1 NetworkPolicy NAME", `spec: { ingress: [{ from: [{ ${fields} }] }] }`);
const scaler = (spec: string): string =>
  object(
    "autoscaling/v2 HorizontalPodAutoscaler NAME",
    `spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: a }, ${spec} }`,
  );
const binding = (kind: string, fields: string): string => object(`rbac.authorization.k8s.io/v1 ${kind} NAME`, fields);
const init = (fields: string): string => pod("", `initContainers: [{ name: b, image: b, ${fields} }]`);
const nodeTerm = (fields: string): string =>
  pod(
    "",
    `affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: a, ${fields} }] }] } } }`,
  );
const PROBE = "readinessProbe: { tcpSocket: { port: 80 } }";
const rolling = (amounts: string): string => `{ rollingUpdate: { ${amounts} } }`;

export const WIDGET_CRD = object(
  "apiextensions.k8s.io/v1 CustomResourceDefinition widgets.example.org",
  `spec: { group: example.org, scope: Namespaced, names: { kind: Widget, plural: widgets }, versions: [{
    name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object, properties: { spec: {
      type: object, required: [size, shape], properties: {
        size: { type: integer, minimum: 1, description: How large it is. },
        shape: { type: string, enum: [round, flat], default: round },
        even: { type: integer, multipleOf: 2, minimum: 0, exclusiveMinimum: true },
        one: { type: object, maxProperties: 1, additionalProperties: { type: string } },
        some: { type: object, minProperties: 1, properties: { a: { type: string, default: a } } },
        inner: { type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true },
        note: { type: string },
        owner: { type: string, nullable: true },
        port: { x-kubernetes-int-or-string: true },
        bare: { type: object },
        extra: { type: object, x-kubernetes-preserve-unknown-fields: true,
          properties: { listed: { type: object, properties: { a: { type: string } } } } },
        parts: { type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
          items: { type: object, required: [name], properties: { name: { type: string } } } } } } } } } }] }`,
);

/**
 * Manifests with the end of the path that kubectl apply refuses, if any, and of the one that server-side apply refuses,
 * where that differs. e2e/apiserver/fields.test.ts holds each verdict against a real server.
 */
export const FIELD_SAMPLES: (readonly [
  title: string,
  manifest: string,
  refused: string | null,
  serverSide?: string,
])[] = [
  ["a misspelt field", pod("comand: [a]"), "comand"],
  ["a field in another letter case", pod("", "hostnetwork: true"), "hostnetwork"],
  ["a field named as JavaScript's own", pod("constructor: a"), "constructor"],
  ["an unknown field that is null", pod("comand: null"), null, "comand"],
  ["a number for text", pod("env: [{ name: A, value: 1 }]"), "value"],
  ["text for a number", pod("ports: [{ containerPort: '80' }]"), "containerPort"],
  ["a number beyond 32 bits", job("backoffLimit: 3000000000"), "backoffLimit"],
  ["a mapping for a list", pod("args: { a: b }"), "args"],
  ["a bad quantity", pod("resources: { limits: { memory: 1GB } }"), "memory"],
  ["quantities in each form", pod("resources: { limits: { cpu: 0.5, memory: '1e9' }, requests: { cpu: 500m } }"), null],
  ["a request above its limit", pod("resources: { limits: { cpu: 1 }, requests: { cpu: 1001m } }"), "requests.cpu"],
  ["a bad choice", pod("imagePullPolicy: always"), "imagePullPolicy"],
  ["empty texts for defaults", pod("imagePullPolicy: ''", "priorityClassName: ''"), null],
  ["a missing field", pod("ports: [{ name: http }]"), "containerPort"],
  ["a header with no value", pod("livenessProbe: { httpGet: { port: 80, httpHeaders: [{ name: A }] } }"), null],
  [
    "a condition with no status",
    job("podFailurePolicy: { rules: [{ action: Ignore, onPodConditions: [{ type: A }] }] }"),
    null,
  ],
  ["a mount of no volume", pod("volumeMounts: [{ name: b, mountPath: /b }]"), "volumeMounts[0].name"],
  ["two sources for a volume", pod("", "volumes: [{ name: b, emptyDir: {}, secret: { secretName: b } }]"), "secret"],
  ["a variable given twice", pod("env: [{ name: A }, { name: A }]"), null, "env[1]"],
  ["one port in two protocols", service("ports: [{ name: a, port: 53 }, { name: b, port: 53, protocol: UDP }]"), null],
  ["one port twice", service("ports: [{ name: a, port: 53 }, { name: b, port: 53, protocol: TCP }]"), "ports[1]"],
  ["a port's number in quotes", service("ports: [{ port: 80, targetPort: '8080' }]"), "targetPort"],
  ["a headless Service with no ports", service("clusterIP: None"), null],
  ["a headless load balancer", service("ports: [{ port: 80 }], type: LoadBalancer, clusterIP: None"), "type"],
  ["a class with no load balancer", service("ports: [{ port: 80 }], loadBalancerClass: a.b/c"), "loadBalancerClass"],
  ["a policy with no outside", service("ports: [{ port: 80 }], externalTrafficPolicy: Local"), "TrafficPolicy"],
  [
    "a policy for external IPs",
    service("ports: [{ port: 80 }], externalTrafficPolicy: Local, externalIPs: [192.0.2.1]"),
    null,
  ],
  ["a surge beside the default", apps("DaemonSet", `updateStrategy: ${rolling("maxSurge: 1")}`), "rollingUpdate"],
  ["a surge alone", apps("DaemonSet", `updateStrategy: ${rolling("maxSurge: 1, maxUnavailable: 0")}`), null],
  ["a rollout with no room", apps("Deployment", `strategy: ${rolling("maxSurge: 0%, maxUnavailable: 0")}`), "maxSurge"],
  ["a wait beyond the default deadline", apps("Deployment", "minReadySeconds: 600"), "minReadySeconds"],
  [
    "privileges with no escalation",
    pod("securityContext: { privileged: true, allowPrivilegeEscalation: false }"),
    "privileged",
  ],
  ["no DNS at all", pod("", "dnsPolicy: None"), "nameservers"],
  [
    "a sysctl twice",
    pod("", "securityContext: { sysctls: [{ name: a.b, value: a }, { name: a.b, value: b }] }"),
    "sysctls[1]",
  ],
  ["amounts that round to the same", pod("resources: { limits: { cpu: 100u }, requests: { cpu: 900u } }"), null],
  ["a device with no limit", pod("resources: { requests: { example.com/gpu: 1 } }"), 'gpu"]'],
  ["a device with a limit alone", pod("resources: { limits: { example.com/gpu: 1 } }"), null],
  ["a toleration with no key", pod("", "tolerations: [{ effect: NoSchedule }]"), "key"],
  ["a toleration of everything", pod("", "tolerations: [{ operator: Exists }]"), null],
  ["a time to tolerate that evicts nothing", pod("", "tolerations: [{ key: a, tolerationSeconds: 5 }]"), "Seconds"],
  ["a choice of nodes with no values", nodeTerm("operator: In"), "values"],
  ["values beside Exists", nodeTerm("operator: Exists, values: [a]"), "values"],
  ["a probe in an init container", init(PROBE), "readinessProbe"],
  ["a probe in a sidecar", init(`restartPolicy: Always, ${PROBE}`), null],
  ["a probe of port 0", pod("livenessProbe: { tcpSocket: { port: 0 } }"), "port"],
  ["a sleep beyond the grace period", pod("lifecycle: { preStop: { sleep: { seconds: 31 } } }"), "seconds"],
  [
    "another port on the host's network",
    pod("ports: [{ containerPort: 1, hostPort: 2 }]", "hostNetwork: true"),
    "hostPort",
  ],
  [
    "all labels in a variable",
    pod("env: [{ name: A, valueFrom: { fieldRef: { fieldPath: metadata.labels } } }]"),
    "fieldPath",
  ],
  ["a host's name for its address", pod("", "hostAliases: [{ ip: a.b, hostnames: [a] }]"), "ip"],
  ["addresses of both families", pod("", "dnsConfig: { nameservers: [010.0.0.255, '::ffff:192.0.2.1'] }"), null],
  [
    "a deadline in a Deployment",
    apps("Deployment", "replicas: 1", "activeDeadlineSeconds: 5"),
    "activeDeadlineSeconds",
  ],
  ["over all pods unavailable", apps("Deployment", `strategy: ${rolling("maxUnavailable: 150%")}`), "maxUnavailable"],
  ["a surge of over all pods", apps("Deployment", `strategy: ${rolling("maxSurge: 150%")}`), null],
  ["a limit for each index with no index", job("backoffLimitPerIndex: 1"), "backoffLimitPerIndex"],
  ...["61 * * * *", "0 0 * * 7", "0 0 * * FRI-SUN", "*/0 * * * *", "0 0 L * *", "@dayly", "TZ=UTC 0 0 * * *"].map(
    (schedule) => [`the schedule ${schedule}`, cronJob(`schedule: "${schedule}"`), "schedule"] as const,
  ),
  ...["0/5 0-23/2 1,15 jan-dec ?", "*/90 * * * sun,Mon", "@every 1h30m"].map(
    (schedule) => [`the schedule ${schedule}`, cronJob(`schedule: "${schedule}"`), null] as const,
  ),
  ["a time zone", cronJob("schedule: '@daily', timeZone: Asia/Kolkata"), null],
  ["a misspelt time zone", cronJob("schedule: '@daily', timeZone: Europe/Berln"), "timeZone"],
  ["a time zone in lower case", cronJob("schedule: '@daily', timeZone: Europe/berlin"), "timeZone"],
  ["a window of over an hour", scaler("behavior: { scaleDown: { stabilizationWindowSeconds: 3601 } }"), "Seconds"],
  ["a metric with no source", scaler("metrics: [{ type: ContainerResource }]"), "containerResource"],
  ["a path with no slash", ingressPath("path: a, pathType: Prefix"), "path"],
  ["a prefix with two slashes", ingressPath("path: /a//b, pathType: Prefix"), "path"],
  ["no path where the controller decides", ingressPath("pathType: ImplementationSpecific"), null],
  ["an address for a range", peer("ipBlock: { cidr: 10.0.0.1 }"), "cidr"],
  ["all of IPv6", peer("ipBlock: { cidr: '::/0' }"), null],
  ["a URL for an external name", service("type: ExternalName, externalName: 'https://a.b'"), "externalName"],
  ["none in lower case", service("ports: [{ port: 80 }], clusterIP: none"), "clusterIP"],
  [
    "a certificate with no key",
    object("v1 Secret NAME", "type: kubernetes.io/tls, stringData: { tls.crt: a }"),
    'key"]',
  ],
  [
    "an empty certificate",
    object("v1 Secret NAME", "type: kubernetes.io/tls, data: { tls.crt: '', tls.key: '' }"),
    null,
  ],
  [
    "a claim of nothing",
    object(
      "v1 PersistentVolumeClaim NAME",
      "spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 0 } } }",
    ),
    "storage",
  ],
  ["a Role for the whole cluster", binding("ClusterRoleBinding", "roleRef: { kind: Role, name: a }"), "roleRef.kind"],
  ["a URL in a Role", binding("Role", "rules: [{ nonResourceURLs: [/a], verbs: [get] }]"), "nonResourceURLs"],
  ["a host's name that a StatefulSet overwrites", apps("StatefulSet", "replicas: 1", "hostname: A_b"), null],
  ["a host's name of the wrong type there", apps("StatefulSet", "replicas: 1", "hostname: [a]"), "hostname"],
  [
    "a volume that a claim template replaces",
    apps(
      "StatefulSet",
      `volumeClaimTemplates: [{ metadata: { name: a }, spec: { ${CLAIM_SPEC} } }]`,
      "volumes: [{ name: a, persistentVolumeClaim: { claimName: '' } }]",
    ),
    null,
  ],
  [
    "a surge that OnDelete leaves unused",
    apps("DaemonSet", "updateStrategy: { type: OnDelete, rollingUpdate: { maxSurge: 200% } }"),
    null,
  ],
  ["an external name that is not used", service("ports: [{ port: 80 }], externalName: Not_Valid"), null],
  ["an empty data source", object("v1 PersistentVolumeClaim NAME", `spec: { ${CLAIM_SPEC}, dataSource: {} }`), null],
  ["a dot in a Service's name", object("v1 Service NAME.a", "spec: { clusterIP: None }"), "metadata.name"],
  ["a colon in a role's name", object("rbac.authorization.k8s.io/v1 Role NAME:A"), null],
  ["a budget's name in capitals", object("policy/v1 PodDisruptionBudget NAME.A"), null],
  ["data that is not base64", object("v1 Secret NAME", "data: { a: hunter2 }"), "data.a"],
  ["base64 over two lines", object("v1 Secret NAME", 'data: { a: "YWJj\\nZA==\\n" }'), null],
  ["a custom resource", widget("size: 1, port: http, owner: null, extra: { a: [1] }"), null],
  ["a field that the CRD lacks", widget("size: 1, colour: red"), "colour"],
  ["a field that the CRD requires", widget("shape: flat"), "size"],
  ["a number below the CRD's bound", widget("size: 0"), "size"],
  ["a number at the CRD's open bound", widget("size: 1, even: 0"), "even"],
  ["a number off the CRD's step", widget("size: 1, even: 3"), "even"],
  ["too many entries", widget("size: 1, one: { a: b, c: d }"), "one"],
  ["enough entries with a default", widget("size: 1, some: {}"), null],
  ["an inner object with no kind", widget("size: 1, inner: { apiVersion: v1 }"), "inner.kind"],
  ["a choice that the CRD lacks", widget("size: 1, shape: long"), "shape"],
  ["two custom items with one key", widget("size: 1, parts: [{ name: a }, { name: a }]"), "parts[1]"],
  ["a null in a custom resource", widget("size: 1, note: null"), null, "note"],
  ["a null for a CRD's default", widget("size: 1, shape: null"), null],
];
