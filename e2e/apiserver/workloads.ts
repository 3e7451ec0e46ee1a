import fc from "fast-check";
import type { Mapping } from "#core/value/value.ts";

/** Stands for the name that each case gives its object. */
export const NAME = "sample-name";

const some = <T>(...values: T[]): fc.Arbitrary<T> => fc.constantFrom(...values);

const podLabels = some<Mapping>(
  { app: "web" },
  { app: "web", tier: "api" },
  { app: "web", version: "1.0", team: "blue" },
);

const podExtras = some<Mapping>(
  {},
  { nodeSelector: { zone: "a" } },
  { tolerations: [{ key: "gpu", operator: "Exists" }] },
  { serviceAccountName: "web", securityContext: { runAsUser: 1 } },
  { schedulingGates: [{ name: "queue" }] },
);

const containerExtras = some<Mapping>(
  {},
  { image: "web" },
  { env: [{ name: "MODE", value: "fast" }], ports: [{ containerPort: 80 }] },
  { resources: { limits: { cpu: "0.5", memory: "1Gi" } } },
);

const podSpec = fc.tuple(podExtras, containerExtras).map(([pod, container]) => ({
  containers: [{ name: "main", image: "web:1", ...container }],
  ...pod,
}));

const selector = some<Mapping>(
  { matchLabels: { app: "web" } },
  { matchLabels: { app: "web" }, matchExpressions: [{ key: "tier", operator: "NotIn", values: ["db"] }] },
  { matchLabels: { app: "web" }, matchExpressions: [{ key: "owner", operator: "DoesNotExist" }] },
  { matchExpressions: [{ key: "app", operator: "In", values: ["web", "api"] }] },
);

const jobExtras = some<Mapping>(
  {},
  { suspend: true },
  { suspend: true, manualSelector: true, selector: { matchLabels: { app: "web" } } },
  { completionMode: "Indexed", completions: 2, parallelism: 2 },
  { parallelism: 2 },
);

const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };

/** One small object that the API server accepts. */
export const workload: fc.Arbitrary<Mapping> = fc
  .record({ labels: podLabels, spec: podSpec, selector, job: jobExtras, hasOwnLabels: fc.boolean(), pick: fc.nat() })
  .map(({ labels, spec, selector, job, hasOwnLabels, pick }) => {
    const template = { metadata: { labels }, spec };
    const jobTemplate = { metadata: { labels }, spec: { ...spec, restartPolicy: "Never" } };
    const volumeClaimTemplates = [{ metadata: { name: "data" }, spec: claim }];
    const kinds: [string, string, Mapping][] = [
      ["apps/v1", "Deployment", { spec: { selector, template } }],
      ["apps/v1", "DaemonSet", { spec: { selector, template } }],
      ["apps/v1", "ReplicaSet", { spec: { selector, template } }],
      ["apps/v1", "StatefulSet", { spec: { selector, template, serviceName: "web", volumeClaimTemplates } }],
      ["batch/v1", "Job", { spec: { ...job, template: jobTemplate } }],
      [
        "batch/v1",
        "Job",
        { spec: { ...job, template: { spec: jobTemplate.spec }, ...(job.selector && { template: jobTemplate }) } },
      ],
      ["batch/v1", "CronJob", { spec: { schedule: "0 3 * * *", jobTemplate: { spec: { template: jobTemplate } } } }],
      ["v1", "ReplicationController", { spec: { template, ...(hasOwnLabels && { selector: { app: "web" } }) } }],
      ["v1", "Pod", { spec }],
      ["v1", "Service", { spec: { selector: labels, ports: [{ port: 80 }] } }],
      ["v1", "PersistentVolumeClaim", { spec: claim }],
      ["v1", "ConfigMap", { data: { mode: "fast" }, immutable: hasOwnLabels }],
    ];
    const [apiVersion, kind, body] = kinds[pick % kinds.length] ?? ["", "", {}];
    return { apiVersion, kind, metadata: { name: NAME, ...(hasOwnLabels && { labels }) }, ...body };
  });
