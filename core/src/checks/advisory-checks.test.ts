import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rules } from "../../test/objects.ts";
import { hasShared, readShared, SHARED, sharedYamlFiles } from "../../test/shared.ts";
import { stamp } from "../../test/support.ts";
import { ChartError, openChart, renderChart } from "../helm.ts";

const canRun = hasShared();
const FOLDER = join(SHARED, "corpus/chart-sources");
const archives = canRun ? readdirSync(FOLDER).filter((name) => name.endsWith(".tgz")) : [];
const LABEL = rules("places: [object, pods], labels: { example.org/team: platform }");
const OPTIONS = { serverSide: true, namespace: "demo" };

/** Helm refuses these with their default values. */
const NEED_VALUES = (
  "enterprise-logs enterprise-metrics gha-runner-scale-set gha-runner-scale-set-experimental grafana-sampling " +
  "loki-canary loki-stack opentelemetry-collector pdc-agent prometheus-postgres-exporter tempo-vulture"
).split(" ");

/** Each of these was read against the chart's render, and is true. `labelled` is as `plain` unless it is given. */
const TRUE_FINDINGS = {
  // These render no object with their defaults.
  "argocd-apps": { labelled: ["no-match"] },
  "datadog-crds": { labelled: ["no-match"] },
  // Its Job is not a hook.
  "bitnami-superset": { labelled: ["immutable Job"] },
  // Without a cluster to ask, it renders `apiregistration.k8s.io/v1beta1`.
  "prometheus-adapter": { plain: ["unknown-api APIService"] },
  // It has a kustomization.yaml among its CRDs.
  traefik: { plain: ["not-a-manifest"] },
};

describe.skipIf(!canRun)("no false alarms", () => {
  test.each(sharedYamlFiles("corpus/charts"))("a plain label brings no error and no new warning to %s", (file) => {
    const { findings } = stamp(readShared(file), LABEL, OPTIONS);
    const alarms = findings.filter(
      ({ severity, introduced }) => severity === "error" || (severity === "warning" && introduced),
    );
    expect(alarms).toEqual([]);
  });

  test.for(archives)(
    "%s has only true errors and warnings, with no rules and with a plain label",
    { timeout: 120_000 },
    async (archive) => {
      const chart = await openChart(readFileSync(join(FOLDER, archive)));
      const render = await renderChart(chart, { release: "demo", namespace: "demo" }).catch((error) => error);
      const name = archive.replace(".tgz", "");
      expect(render instanceof ChartError).toBe(NEED_VALUES.includes(name));
      if (NEED_VALUES.includes(name)) return;
      const alarms = (ruleFile) =>
        stamp(render.text, ruleFile, OPTIONS)
          .findings.filter(({ severity }) => severity !== "note")
          .map(({ check, object }) => `${check} ${object?.kind ?? ""}`.trim());
      const { plain = [], labelled = plain } = TRUE_FINDINGS[name] ?? {};
      expect({ plain: [...new Set(alarms(""))], labelled: [...new Set(alarms(LABEL))] }).toEqual({ plain, labelled });
    },
  );
});
