import type { RawFinding } from "../findings/finding.ts";
import { isJson } from "../yaml/edit/style.ts";
import { isStrictJson } from "../yaml/kubectl-syntax.ts";
import { nextToken } from "../yaml/lines.ts";
import type { Input, InputFile, Section } from "./model.ts";
import { lineAt } from "./position.ts";

/** Where kubectl would not find the objects that were read. */
export function* streamFindings({ files, objects }: Input): Generator<RawFinding> {
  const withObjects = new Set(objects.map(({ section }) => section));
  for (const file of files) yield* separatorFindings(file, withObjects);
  // Among several files, the writer turns a JSON array into a `List`.
  for (const { file, section, root } of objects) {
    if (root.length !== 1 || root[0] !== 0 || (files.length > 1 && section.document && isJson(section.document)))
      continue;
    yield {
      check: "not-a-manifest",
      message:
        "This document is a bare list. Its objects are edited and checked, but kubectl does not read such a list.",
      remedy: "Make it the `items` of an object with `apiVersion: v1` and `kind: List`.",
      location: { file, line: lineAt(section, section.document?.layout.start(0) ?? 0) },
    };
  }
}

/**
 * What is wrong between a file's documents. kubectl reads JSON values one after another, or YAML documents with `---`
 * between them, and it changes from JSON to YAML only after the first value.
 */
function* separatorFindings(
  { name: file, sections }: InputFile,
  withObjects: ReadonlySet<Section>,
): Generator<RawFinding> {
  if (sections.length < 2) return;
  const locationOf = (section: Section) => ({ file, line: lineAt(section, nextToken(section.text, 0)) });
  const firstYaml = sections.findIndex(({ text }) => !isStrictJson(text));
  const notJson = sections[firstYaml];
  if (!notJson) return;
  if (firstYaml > 1 && notJson.document && notJson.text.trim() !== "") {
    yield {
      check: "syntax",
      message: "kubectl cannot read this: after two JSON values it takes only strict JSON.",
      remedy: "Remove any trailing comma or comment, or put a line with `---` before every document.",
      location: locationOf(notJson),
    };
    return;
  }
  let followsDocument = false;
  for (const section of sections.slice(firstYaml)) {
    if (/^---/m.test(section.text)) followsDocument = false;
    if ((section.document?.value ?? null) === null) continue;
    if (followsDocument && withObjects.has(section)) {
      const location = locationOf(section);
      yield {
        check: "syntax",
        message: `\`---\` is missing before line ${location.line}. kubectl would skip this document without a word.`,
        remedy:
          "Put a line with `---` before it. Only strict JSON values, with no trailing comma or comment, need none.",
        location,
      };
    }
    followsDocument = true;
  }
}
