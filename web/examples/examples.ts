import { withLargeSchema } from "./large-schema.ts";

export interface Example {
  /** Ends up in links, as `#example=<id>`, so it never changes. */
  readonly id: string;
  readonly title: string;
  /** What to notice once it is open. */
  readonly notice: string;
  /** The chart in e2e/charts/ whose render is in public/examples/. With none, the input is the chart beside this file. */
  readonly chart?: string;
  /** For that chart. */
  readonly values?: string;
  readonly prepare?: (render: string) => string;
  readonly rules: string;
}

export const EXAMPLE_RELEASE = { release: "demo", namespace: "shop" };

export const FIRST_EXAMPLE: Example = {
  id: "reloader",
  title: "Reloader on workloads",
  notice: "The annotation lands on the workloads and not on their pods, so nothing restarts.",
  chart: "storefront",
  rules: `version: 1
rules:
  # Reloader reads the workload's own annotations, not those of its pods.
  - name: Reload on config change
    match:
      kinds: [Deployment, StatefulSet]
    annotations:
      reloader.stakater.com/auto: "true"
  - name: Checkout also watches its keys
    match:
      kinds: [Deployment]
      names: ["*-checkout"]
    annotations:
      secret.reloader.stakater.com/reload: payment-keys
`,
};

export const EXAMPLES: readonly Example[] = [
  FIRST_EXAMPLE,
  {
    id: "large-crds",
    title: "CRDs too large for Argo CD",
    notice:
      "One CRD would be refused as too long. The fix is one click, and Export explains why values cannot make it.",
    chart: "queue-operator",
    prepare: withLargeSchema,
    rules: `version: 1
# No rule yet: the error is in the chart itself. Its fix adds a rule here.
rules: []
`,
  },
  {
    id: "crds-only",
    title: "An annotation on CRDs only",
    notice: "Prune=false joins the option that the chart already sets, and the Helm values hold both.",
    chart: "backup-operator",
    rules: `version: 1
rules:
  - name: Never prune CRDs
    match:
      kinds: [CustomResourceDefinition]
    annotations:
      # "append" keeps the items that are there. A plain value would replace them.
      argocd.argoproj.io/sync-options: { append: Prune=false }
`,
  },
  {
    id: "run-time-jobs",
    title: "Jobs made at run time",
    notice: "The rules reach Job templates inside a ConfigMap. For the load test, the later layer wins.",
    chart: "test-runner",
    rules: `version: 1
layers:
  - name: platform
    rules:
      - name: Argo CD ignores test Jobs
        match:
          kinds: [Job]
        embedded: true
        annotations:
          argocd.argoproj.io/compare-options: IgnoreExtraneous
      - name: Retry once
        match:
          kinds: [Job]
        embedded: true
        patch:
          spec:
            backoffLimit: 1
  - name: per-test
    rules:
      - name: Never repeat a load test
        match:
          kinds: [Job]
          names: [load-test-*]
        embedded: true
        patch:
          spec:
            backoffLimit: 0
`,
  },
  {
    id: "label-everything",
    title: "One label on everything",
    notice: "Objects, pods and Job templates get the label. Switch on “selectors” to see what an upgrade would refuse.",
    chart: "storefront",
    rules: `version: 1
rules:
  - name: Owner
    # Selectors and claim templates cannot change once deployed, so they are left out.
    places: [object, pods, jobs]
    labels:
      team: shop
`,
  },
  {
    id: "chart",
    title: "A chart with its values",
    notice: "One value is mistyped. Export gives verified values, and shows the template line that they cannot reach.",
    values: `# Production
commonLabels:
  team: books # until the handover
web:
  replicas: 3
  podAnotations:
    prometheus.io/scrape: "true"
`,
    rules: `version: 1
rules:
  - name: Owner
    places: [object, pods]
    labels:
      team: shop
`,
  },
];
