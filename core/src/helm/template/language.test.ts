import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { failureOf, openShop } from "../../../test/charts.ts";
import { damaged } from "../../../test/damage.ts";
import { seeded } from "../../../test/seed.ts";
import { PRINTED, REFUSED, TEMPLATE_VALUES } from "../../../test/template-cases.ts";
import { ChartError, renderChart } from "../../helm.ts";
import { parseTemplate } from "./parse.ts";
import type { Control } from "./syntax.ts";

async function printed(template: string, trace = false): Promise<string> {
  const chart = await openShop({ "values.yaml": TEMPLATE_VALUES, "templates/NOTES.txt": template });
  return (await renderChart(chart, { trace })).notes;
}

describe("a template", () => {
  it.each(PRINTED)("%j prints %j", async (template, expected) => {
    expect(await printed(template)).toBe(expected);
  });

  it.each(REFUSED)("%j is refused at its line", async (template, message) => {
    const error = await failureOf(printed(`one\ntwo\n${template}`));
    expect(error).toMatchObject({
      file: "shop/templates/NOTES.txt",
      line: 3,
      reason: expect.stringContaining(message),
    });
  });

  it("has the offsets and trim marks of its tags in the syntax tree", () => {
    const source = "a\n{{- if .b | not }} c {{ else -}} d{{ end }}";
    const { tag, pipeline, body, elseTag, otherwise, endTag } = parseTemplate(source).body[1] as Control;
    const spans = [tag, pipeline, ...pipeline.commands, body[0], elseTag, otherwise[0], endTag];
    expect(spans.map(({ start, end }) => source.slice(start, end))).toEqual([
      ...["{{- if .b | not }}", ".b | not", ".b", "not", " c ", "{{ else -}}", "d", "{{ end }}"],
    ]);
    expect([tag.trimsBefore, tag.trimsAfter, elseTag.trimsAfter]).toEqual([true, false, true]);
  });
});

describe("a damaged template", () => {
  const WORDS =
    `{{ }} {{- -}} {{/* */}} ( ) | , := = $ $x . .Values .a " \` ' \\ 0x 1e - if else end range with define template block
    break nil include tpl list é \uFEFF`.split(/[ \n]+/);
  const soup = fc
    .array(fc.tuple(fc.constantFrom(...WORDS), fc.constantFrom("", " ", " ")), { maxLength: 12 })
    .map((words) => `{{ ${words.flat().join("")} }}`);
  const whole = fc.constantFrom(...[...PRINTED, ...REFUSED].map(([template]) => template));

  it("renders, the same with a trace, or is refused at one of its lines", async () => {
    const property = fc.asyncProperty(fc.oneof(damaged(whole), soup), async (template) => {
      const [plain, traced] = await Promise.all(
        [false, true].map((trace) => printed(template, trace).catch((error) => error)),
      );
      expect(traced).toEqual(plain);
      if (typeof plain === "string") return;
      expect(plain).toBeInstanceOf(ChartError);
      expect(plain.message).not.toMatch(/Cannot read|is not a function|is not iterable/);
      expect(plain.line).toBeLessThanOrEqual(template.split("\n").length);
    });
    await fc.assert(property, seeded(500));
  });
});
