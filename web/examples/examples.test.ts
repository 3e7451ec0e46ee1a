import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { preview } from "#core/run/preview.ts";
import { EXAMPLES } from "./examples.ts";

const EXPECTED = {
  reloader: { changed: 3, findings: [] },
  "large-crds": { changed: 0, findings: ["too-large"] },
  "crds-only": { changed: 3, findings: [] },
  "run-time-jobs": { changed: 1, findings: ["overridden"] },
  "label-everything": { changed: 9, findings: ["restart"] },
};

// The browser tests go through the example that is a chart.
it.each(EXAMPLES.filter(({ chart }) => chart))(
  "$id shows what its sentence says, and nothing else",
  ({ id, chart, prepare, rules }) => {
    const render = readFileSync(new URL(`../../public/examples/${chart}.yaml`, import.meta.url), "utf8");
    const { objects, findings } = preview({
      files: [{ name: chart, text: prepare?.(render) ?? render }],
      rules: [rules],
    });
    expect({
      changed: objects.filter((object) => object.changed).length,
      findings: [...new Set(findings.map((finding) => finding.check))],
    }).toEqual(EXPECTED[id]);
  },
);
