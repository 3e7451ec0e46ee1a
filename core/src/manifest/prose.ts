import type { RawFinding } from "../findings/finding.ts";
import { code, enumerate } from "../findings/words.ts";
import { describeObject } from "./describe.ts";
import type { Manifest } from "./model.ts";
import { lineOf } from "./position.ts";

/** Fields are single words that start in lower case. A URL's scheme or a command's first words are not. */
const LOOKS_LIKE_PROSE = /^[\p{Lu}\d]|\s|^https?$/u;

const MAX_NAMED = 3;

/** Lines such as `Visit: https://…` are valid YAML, so a chart's notes pasted after its render join the last object. */
export function proseFindings(object: Manifest): RawFinding[] {
  const keys = Object.keys(object.value).filter((key) => LOOKS_LIKE_PROSE.test(key));
  if (keys[0] === undefined) return [];
  const [named, isOne] = [enumerate(keys.map(code), MAX_NAMED), keys.length === 1];
  return [
    {
      check: "not-a-manifest",
      object,
      path: [keys[0]],
      message: `${named} ${isOne ? "is read as a field" : "are read as fields"} of ${describeObject(object)}, and ${isOne ? "looks" : "look"} like other text, such as a chart's notes.`,
      remedy: "Remove the text. A chart's notes are left out by themselves if they start with the line `NOTES:`.",
      location: { file: object.file, line: lineOf(object, [keys[0]]) },
    },
  ];
}
