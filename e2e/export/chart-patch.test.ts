import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { objectTemplate } from "../../core/test/chart-patch.ts";
import { chartYaml, type Files, under } from "../../core/test/charts.ts";
import { workload } from "../../core/test/objects.ts";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { leavesOf, template } from "../helm/independent.ts";
import { hasPrograms } from "../programs.ts";
import { gitApply } from "./chart-patch-judge.ts";

const LABELS = '  labels:\n    {{- include "app.labels" . | nindent 4 }}\n';
const CHART = {
  "Chart.yaml": chartYaml("app"),
  "values.yaml": "# The size, in größe\nsize: 1\n",
  "crds/queues.yaml": objectTemplate("CustomResourceDefinition"),
  "templates/_helpers.tpl":
    '{{- define "app.labels" -}}\napp: web\n{{- end }}\n\n{{- define "app.name" -}}\nweb\n{{- end }}\n',
  "templates/service.yaml": objectTemplate("Service", LABELS),
  "templates/secret.yaml": objectTemplate("Secret", LABELS),
  "templates/the röle.yaml": objectTemplate("Role"),
};

const workspace = (chart: Files = CHART): string =>
  folderWith({ ...under("charts/app", chart), "rules.yaml": "rules: [{ labels: { team: shop } }]" });

const exportPatch = (cwd: string, ...flags: string[]) =>
  kubestamp(["export", "chart-patch", "--chart", "./charts/app", "-r", "rules.yaml", "-o", "out", ...flags], { cwd });

function contentsOf(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

describe.skipIf(!hasPrograms("helm"))(
  "the patch applies with git and with patch, and helm then renders every label",
  () => {
    it.each<[string, (text: string) => string]>([
      ["in plain files", (text) => text],
      ["with Windows line ends", (text) => text.replaceAll("\n", "\r\n")],
      ["with byte order marks", (text) => `\uFEFF${text}`],
      ["without final line ends", (text) => text.trimEnd()],
    ])("%s", async (_, save) => {
      const cwd = workspace(Object.fromEntries(Object.entries(CHART).map(([path, text]) => [path, save(text)])));
      const [chart, copy, patchFile] = [join(cwd, "charts/app"), join(cwd, "copy"), join(cwd, "out/chart.patch")];
      const before = contentsOf(chart);
      const { status, stderr } = await exportPatch(cwd, "--move-crds");
      expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining("Values reach 4 of 4 changes") });
      expect(contentsOf(chart)).toEqual(before);

      cpSync(chart, copy, { recursive: true });
      execFileSync("patch", ["-p1", "--fuzz=0", "-i", patchFile], { cwd: copy });
      // In a repository, git counts the paths of its own format from the root.
      execFileSync("git", ["init", "--quiet"], { cwd });
      gitApply(chart, patchFile);
      expect(contentsOf(copy)).toEqual(contentsOf(chart));
      const leaves = leavesOf(template(chart, { flags: ["-f", join(cwd, "out/values.yaml")] }));
      expect([...leaves.keys()].filter((leaf) => leaf.endsWith("labels > team"))).toHaveLength(4);

      expect((await exportPatch(cwd)).stderr).toContain("The patch is empty: the rules need no key");
      expect(readFileSync(patchFile, "utf8")).toBe("");
    });
  },
);

it("keeps a block in one piece, and names what is out of reach and out of scope", async () => {
  const cwd = workspace();
  const { status, stderr } = await exportPatch(cwd, "--renderer", "built-in", "--fail-on", "warning");
  expect(status).toBe(1);
  expect(stderr).toMatch(/commonLabels .*\(new key\).*remedy: Add --move-crds.*switched off are out of scope/s);
  expect(readFileSync(join(cwd, "out/chart.patch"), "utf8")).toContain(
    " app: web\n+{{- with .Values.commonLabels }}\n+{{ toYaml . }}\n+{{- end }}\n {{- end }}\n",
  );
});

it("reports an upgrade that would be refused, also where the rules are not the cause", async () => {
  const cwd = workspace({ ...CHART, "templates/web.yaml": workload("Deployment", "web") });
  writeFileSync(join(cwd, "deployed.yaml"), workload("Deployment", "web").replaceAll("app: web", "app: old"));
  const flags = ["--renderer", "built-in", "--against", "deployed.yaml", "--fail-on", "error"];
  expect(await exportPatch(cwd, ...flags)).toMatchObject({ status: 1, stderr: expect.stringContaining("[immutable]") });
});

it("leaves a key alone that ci/ sets, although .helmignore hides that folder", async () => {
  const cwd = workspace({ ...CHART, ".helmignore": "ci/\n", "ci/a-values.yaml": "commonLabels: { a: b }\n" });
  await exportPatch(cwd, "--renderer", "built-in");
  expect(readFileSync(join(cwd, "out/values.yaml"), "utf8")).toContain("\nadditionalLabels:");
});

it.each([
  [["-o", "charts/app/out"], "lies in the chart"],
  [["-o", "charts/app"], "lies in the chart"],
  [["-o", "values.yaml"], "Name a folder with -o"],
  [["rules.yaml"], "not from its manifests"],
  [["--label-kind", "Service"], "Service"],
])("refuses %j, and writes nothing", async (flags, message) => {
  const cwd = workspace();
  const before = contentsOf(cwd);
  expect(await exportPatch(cwd, "--renderer", "built-in", ...flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(contentsOf(cwd)).toEqual(before);
});

it("does not replace a values.yaml of the user's", async () => {
  const cwd = workspace();
  writeFileSync(join(cwd, "values.yaml"), "size: 2\n");
  expect(await exportPatch(cwd, "--renderer", "built-in", "-o", ".")).toMatchObject({ status: 2 });
  expect(readFileSync(join(cwd, "values.yaml"), "utf8")).toBe("size: 2\n");
  expect(existsSync(join(cwd, "chart.patch"))).toBe(false);
});
