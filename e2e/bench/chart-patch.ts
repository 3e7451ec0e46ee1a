import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SHARED } from "../../core/test/shared.ts";
import { labelRules, usesCorpus } from "./inputs.ts";
import { COMMAND, type Cost, formatCost, measure, printTable } from "./measure.ts";

const RUNS = 5;

/** A small chart, many objects, many subcharts, large CRDs in templates, and larger ones that move. */
const PUBLIC_CHARTS = [
  ["podinfo"],
  ["opentelemetry-demo"],
  ["testkube"],
  ["cloudnative-pg"],
  ["traefik", "--move-crds"],
  ["actions-runner-controller", "--move-crds"],
];

/** A patch for one label, against the values alone. `folder` is for the rule file and the export. */
export function benchChartPatch(folder: string): void {
  writeFileSync(join(folder, "label.yaml"), labelRules(1));
  const pathOf = (name: string): string =>
    usesCorpus
      ? join(SHARED, `corpus/chart-sources/${name}.tgz`)
      : fileURLToPath(new URL(`../charts/${name}`, import.meta.url));
  const rows = (usesCorpus ? PUBLIC_CHARTS : [["queue-operator", "--move-crds"]]).map(([name = "", ...flags]) => {
    const input = ["--chart", pathOf(name), "-r", "label.yaml", "--renderer", "built-in"];
    const commands = [["values"], ["export", "chart-patch", "-o", "patch", ...flags]].map((args) => [
      process.execPath,
      COMMAND,
      ...args,
      ...input,
    ]);
    const [values, patch] = measure(commands, folder, RUNS) as [Cost, Cost];
    return [
      [name, ...flags].join(" "),
      formatCost(values),
      formatCost(patch),
      (patch.seconds / values.seconds).toFixed(1),
    ];
  });
  printTable(["One label", "values --chart", "export chart-patch", "Time ratio"], rows);
}
