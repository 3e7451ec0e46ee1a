import { describe, expect, it } from "vitest";
import { chartYaml } from "../../core/test/charts.ts";
import { PRINTED, REFUSED, TEMPLATE_VALUES } from "../../core/test/template-cases.ts";
import { hasPrograms } from "../programs.ts";
import { runHelm } from "./agreement.ts";
import { inFolder } from "./files.ts";

describe.skipIf(!hasPrograms("helm"))("helm confirms the cases of the template language", () => {
  function helmOn(templates: readonly string[]) {
    const files = templates.flatMap((template, index) => [
      [`templates/_${index}`, template],
      [
        `templates/${String(index).padStart(3, "0")}.yaml`,
        `a: {{ include "shop/templates/_${index}" . | replace "<no value>" "" | toJson }}`,
      ],
    ]);
    const chart = { "Chart.yaml": chartYaml("shop"), "values.yaml": TEMPLATE_VALUES, ...Object.fromEntries(files) };
    return inFolder(chart, (folder) => runHelm(folder, {}, 0));
  }

  it("that print", async () => {
    const { stdout, stderr } = await helmOn(PRINTED.map(([template]) => template));
    expect(stderr).toBe("");
    expect([...stdout.matchAll(/^a: (.*)/gm)].map(([, json]) => JSON.parse(json))).toEqual(
      PRINTED.map(([, printed]) => printed),
    );
  });

  it.each(REFUSED)("that are refused: %j", async (template) => {
    expect((await helmOn([template])).stderr).toContain("shop/templates/_0:1");
  });
});
