import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { chartYaml } from "../../core/test/charts.ts";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { hasPrograms, program } from "../programs.ts";
import { template } from "./independent.ts";

const FILES = {
  "shop/Chart.yaml": chartYaml("shop"),
  "shop/values.yaml": "commonLabels: {}\n",
  "shop/templates/a.yaml": `apiVersion: v1
kind: ConfigMap
metadata: { name: a, labels: {{ toJson .Values.commonLabels }} }
data: { values: {{ omit .Values "commonLabels" | toJson | squote }} }
`,
  "rules.yaml": "rules: [{ labels: { team: web } }]",
};

describe.skipIf(!hasPrograms("helm", "helm3"))("a values file that Helm reads only in part", () => {
  it.each([
    ["  a: 1\n", "b: 2\n"],
    ['{"a": 1}\n', '{"b": 2}\n'],
    ["a: 1\r\n", "...\r\nb: ["],
  ])("is checked, and written where Helm reads it: %j, then %j", async (read, unread) => {
    const cwd = folderWith({ ...FILES, "mine.yaml": read + unread });
    const values = (flag: string) =>
      kubestamp(["values", "--chart", "shop", "-f", "mine.yaml", "-r", "rules.yaml", flag], { cwd });
    const checked = await values("--check");
    expect([checked.status, checked.stderr]).toEqual([1, expect.stringContaining("--write would change mine.yaml")]);
    expect(checked.stderr).toContain("so Helm does not read on");
    expect((await values("--write")).status).toBe(0);

    const written = readFileSync(join(cwd, "mine.yaml"), "utf8");
    expect(written.slice(-unread.length)).toBe(unread);
    for (const helm of [program("helm"), program("helm3")]) {
      const render = template(join(cwd, "shop"), { helm, values: written });
      expect(render).toContain(`labels: {"team":"web"} }\ndata: { values: '{"a":1}' }`);
    }
  });
});
