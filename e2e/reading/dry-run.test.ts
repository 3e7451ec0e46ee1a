import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { named } from "../../core/test/manifests.ts";
import { stamp } from "../../core/test/support.ts";
import { hasApiServer, withServer } from "../apiserver/server.ts";
import { folderWith } from "../cli/folder.ts";
import { hasPrograms, program } from "../programs.ts";
import { readWithKubectl } from "./kubectl.ts";

const configMap = (name, metadata = "") =>
  `${named("ConfigMap", name)}${metadata}data:\n  text: |\n    NOTES:\n    $ ls\n`;

const CHART = {
  "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  "values.yaml": "kind: Deployment\nreplicas: 2\n",
  "templates/hook.yaml": configMap("hook", "  annotations:\n    helm.sh/hook: pre-install\n"),
  "templates/settings.yaml": `${configMap("a")}---\n${configMap("b")}`,
  "templates/NOTES.txt": `Status: installed\n\n1. Run this:\n$ kubectl get pods\n\n\`\`\`yaml\n${configMap("example")}\`\`\`\n---\nWARNING: {done\n`,
};

/** Helm 3 asks a cluster even for a dry run. */
async function dryRuns(chart) {
  const script =
    'for helm in "$1" "$2"; do for debug in "" --debug; do "$helm" install demo "$0" --dry-run $debug 2>&1 || exit; printf "\\0"; done; done';
  const printed = await withServer(["sh", "-c", script, chart, program("helm"), program("helm3")]);
  return printed.split("\0").slice(0, -1);
}

describe.skipIf(!hasPrograms("helm", "helm3") || !hasApiServer())("the output of `helm install --dry-run`", () => {
  it("gives the chart's objects, whole and in part, from Helm 3 and 4, with and without --debug", async () => {
    const chart = folderWith(CHART);
    const reports = await dryRuns(chart);
    expect(reports).toHaveLength(4);
    const parts = reports.flatMap(partsOf);
    const template = execFileSync(program("helm"), ["template", "demo", chart], { encoding: "utf8" });
    const results = parts.map((text) => stamp(text));
    const [rendered, ...read] = readWithKubectl([template, ...results.map(({ output }) => output)]);
    const byName = ({ objects }) => Object.fromEntries(objects.map((object) => [object.metadata.name, object]));
    expect(Object.keys(byName(rendered))).toHaveLength(3);
    for (const [index, { findings }] of results.entries()) {
      expect(
        findings.filter(({ check }) => check !== "ignored-text"),
        parts[index],
      ).toEqual([]);
      expect(byName(read[index]), parts[index]).toEqual(byName(rendered));
    }
  });
});

/** What people copy of a report. */
function partsOf(whole) {
  const from = (start) => whole.slice(whole.indexOf(start));
  return [
    whole,
    whole.replaceAll("\n", "\r\n"),
    from("STATUS:"),
    from("HOOKS:"),
    from("---\n"),
    from("# Source:"),
    from("---\n").replace("MANIFEST:\n", ""),
    whole.replace(/^(HOOKS|MANIFEST):\n/gm, ""),
    whole.slice(0, whole.lastIndexOf("\nNOTES:")),
    whole.slice(0, whole.indexOf("$ kubectl")),
  ];
}
