import { describe, expect, test } from "vitest";
import { fixed, found, object, POD_SPEC, rules, workload } from "../../../test/objects.ts";
import { stamp, valuesOf } from "../../../test/support.ts";

const WEB = workload("Deployment", "web");
const SERVICE = object("v1 Service web");
const CONFIG = object("v1 ConfigMap one") + object("v1 ConfigMap two");
const CRON = object(
  "batch/v1 CronJob night",
  `spec: { jobTemplate: { spec: { template: { spec: { ${POD_SPEC} } } } } }`,
);
const KNATIVE = object("serving.knative.dev/v1 Service thumbs", `spec: { template: { spec: { ${POD_SPEC} } } }`);
const SCRAPE = 'annotations: { prometheus.io/scrape: "true" }';
const RELOAD = 'annotations: { reloader.stakater.com/auto: "true" }';

const annotated = (own, pods = "") =>
  object(
    "apps/v1 Deployment web",
    `spec: { template: { metadata: { annotations: { ${pods} } }, spec: { ${POD_SPEC} } } }`,
    `annotations: { ${own} }`,
  );

// biome-ignore format: one case per line
test.each([
  [SCRAPE, WEB, "is on the Deployment itself, but Prometheus expects it as an annotation on the pod template or a Service"],
  ["places: [pods], annotations: { sidecar.istio.io/inject: 'true' }", WEB, "As an annotation, only `false` works"],
  [`places: [jobs], ${SCRAPE}`, CRON, "is on the Job template"],
  ["places: [pods], annotations: { argocd.argoproj.io/sync-wave: '1' }", WEB, "on the object itself"],
  ["places: [pods], labels: { linkerd.io/inject: enabled }", WEB, "is among the labels, but Linkerd reads it as an annotation"],
  ["annotations: { azure.workload.identity/use: 'true' }", WEB, "expects it as a label on the pod template"],
  ["annotations: { linkerd.io/inject: disabled }", annotated("", "linkerd.io/inject: enabled"), "is on the Deployment itself"],
  ["places: [object, pods], annotations: { autoscaling.knative.dev/min-scale: '1' }", KNATIVE, "Anywhere else it is refused"],
])("{ %s } is reported and fixed", (rule, manifests, message) => {
  expect(found("misplaced", manifests, rules(rule))).toMatchObject([
    { message: expect.stringContaining(message), introduced: true },
  ]);
  fixed("misplaced", manifests, rules(rule));
});

// biome-ignore format: one case per line
test.each([
  ["in the right place", `places: [pods], ${SCRAPE}`, WEB],
  ["a spare copy", `places: [object, pods], ${SCRAPE}`, WEB + CONFIG],
  ["kept from the right place by an error there", `places: [object, pods], ${SCRAPE}`, object("apps/v1 Deployment web", "spec: { template: { metadata: text } }")],
  ["on a Service", SCRAPE, SERVICE],
  ["on a bare Pod", SCRAPE, object("v1 Pod one")],
  ["on kinds that a broad rule also reaches", RELOAD, WEB + SERVICE + CONFIG],
  ["on the Jobs of a CronJob", "places: [jobs], annotations: { argocd.argoproj.io/compare-options: IgnoreExtraneous }", CRON],
  ["on a kind whose operator may hand it down", SCRAPE, object("opentelemetry.io/v1beta1 OpenTelemetryCollector one", "spec: {}")],
  ["in its deprecated form", "places: [pods], annotations: { sidecar.istio.io/inject: 'false' }", WEB],
  ["on pods, where Reloader looks next", `places: [pods], ${RELOAD}`, WEB],
  ["of no use, but not needed either", "places: [pods], annotations: { sidecar.istio.io/inject: 'true' }", WEB + object("v1 Namespace default", "", "labels: { istio-injection: enabled }")],
  ["a spare copy on a kind that does not refuse it", "places: [object, pods], annotations: { autoscaling.knative.dev/min-scale: '1' }", WEB],
  ["on the webhook of an Istio revision", "labels: { istio.io/rev: canary }", object("admissionregistration.k8s.io/v1 MutatingWebhookConfiguration tag")],
  ["removed", "annotations: { prometheus.io/scrape: null }", annotated("prometheus.io/scrape: 'true'")],
])("is quiet about a key that is %s", (_, rule, manifests) => {
  expect(found("misplaced", manifests, rules(rule))).toEqual([]);
});

test("a rule that reaches only the wrong kinds is told once", () => {
  expect(found("misplaced", WEB + CONFIG, rules("annotations: { eks.amazonaws.com/role-arn: role }"))).toMatchObject([
    { remedy: "Set it on a ServiceAccount instead." },
  ]);
});

test("a mix-up in the input is reported and fixed", () => {
  const manifests = annotated("prometheus.io/scrape: 'true'");
  expect(found("misplaced", manifests)).toMatchObject([{ introduced: false, rule: null }]);
  const [{ metadata, spec }] = valuesOf(stamp(manifests, fixed("misplaced", manifests)).output);
  expect(metadata.annotations ?? {}).toEqual({});
  expect(spec.template.metadata.annotations).toEqual({ "prometheus.io/scrape": "true" });
});

describe("the fix", () => {
  test("takes a tool's keys to a rule of their own, and leaves the rest", () => {
    const ruleFile = `version: 1
rules:
  - match: { names: [web] }
    annotations:
      prometheus.io/scrape: "true" # for the dashboards
      owner: pay
      prometheus.io/port: "9090"
`;
    const manifests = WEB + workload("Deployment", "other");
    const fixedRules = fixed("misplaced", manifests, ruleFile);
    const [web, other] = valuesOf(stamp(manifests, fixedRules).output);
    expect(fixedRules).toContain("# for the dashboards");
    expect(web.metadata.annotations).toEqual({ owner: "pay" });
    expect(web.spec.template.metadata.annotations).toEqual({
      "prometheus.io/scrape": "true",
      "prometheus.io/port": "9090",
    });
    expect(other.spec.template.metadata.annotations).toBeUndefined();
  });

  test("keeps the key on objects where it was right", () => {
    const [, service] = valuesOf(stamp(WEB + SERVICE, fixed("misplaced", WEB + SERVICE, rules(SCRAPE))).output);
    expect(service.metadata.annotations).toEqual({ "prometheus.io/scrape": "true" });
  });
});
