import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { damaged } from "../../test/damage.ts";
import { anyDocument } from "../../test/generate.ts";
import { seeded } from "../../test/seed.ts";
import { hasShared, readShared, sharedYamlFiles } from "../../test/shared.ts";
import { splitDocuments } from "../manifest/split.ts";
import { toJson } from "../value/json.ts";
import type { YamlDocument } from "./document.ts";
import { parseDocument } from "./parse.ts";
import { typePlain, typePlainKey } from "./scalar.ts";
import { scanDocument } from "./scan.ts";

const TYPING = { typeScalar: typePlain, typeKey: typePlainKey };

const SAMPLE = `--- # start
a: plain text # why
"b": 'it''s'
c:
- x: "one
    two\\n"
  y1: {}
-
  - [ a, "b" ,'c', 1 ]
- long
  continued

  text
d: |
  one

    two
   
j:
- -x
  - z
e: >-
  folded
  text
f:
g:
  {}
h:
  |
   text
i:
  plain
`;

function outline({ value, layout, keyNames, warnings }: YamlDocument): string {
  const nodes = Array.from({ length: layout.size }, (_, node) => [
    layout.kind(node),
    layout.start(node),
    layout.end(node),
    layout.next(node),
  ]);
  return [toJson(value), nodes.join(" "), [...keyNames], JSON.stringify(warnings)].join("\n");
}

/** Returns whether the scanner took the text. */
function expectAgreement(text: string): boolean {
  const scanned = scanDocument(text, TYPING);
  if (scanned) expect(outline(scanned), text.slice(0, 2000)).toBe(outline(parseDocument(text, TYPING)));
  return scanned !== undefined;
}

describe("the scanner gives the parser's document, or gives up", () => {
  it("on each form that it knows", () => {
    expect(expectAgreement(SAMPLE)).toBe(true);
  });

  it("on generated and damaged documents", () => {
    let taken = 0;
    const texts = fc.oneof(anyDocument, damaged(anyDocument), { arbitrary: damaged(fc.constant(SAMPLE)), weight: 4 });
    const law = fc.property(texts, (text) => {
      if (expectAgreement(text)) taken++;
    });
    fc.assert(law, seeded(3000));
    expect(taken).toBeGreaterThan(200);
  });

  it.skipIf(!hasShared())("on real manifests and the YAML test suite", () => {
    const real = sharedYamlFiles("corpus").flatMap((file) => [...splitDocuments(readShared(file))]);
    expect(real.filter(expectAgreement).length).toBeGreaterThan(real.length / 2);
    for (const line of readShared("suites/yaml-test-suite/cases.jsonl").trim().split("\n"))
      expectAgreement(JSON.parse(line).yaml);
  });
});
