import type { RawFinding } from "../findings/finding.ts";
import { enumerate } from "../findings/words.ts";
import { formatPath, startsWith } from "../value/path.ts";
import { entriesOf, isMappingNode, type YamlDocument, type YamlWarning } from "../yaml/document.ts";
import { describeObject } from "./describe.ts";
import type { Manifest } from "./model.ts";
import { lineAt } from "./position.ts";

const METADATA_MAPS: readonly unknown[] = ["labels", "annotations", "matchLabels"];

/** Duplicate keys, and what kubectl cannot turn into JSON, in the objects of one document. */
export function* yamlWarningFindings(document: YamlDocument, objects: readonly Manifest[]): Generator<RawFinding> {
  const reported = new Set<string>();
  const joined = joinedObjects(document, objects);
  yield* joined;
  let position = 0;
  for (const warning of document.warnings) {
    if (warning.type === "duplicate-key" && warning.node === 0 && joined.length > 0) continue;
    // Both are in reading order, so the search goes on from the last owner.
    const owner = objects.findIndex((each, index) => index >= position && startsWith(warning.path, each.root));
    const object = objects[owner];
    const id = warning.type + formatPath(warning.path);
    if (!object || reported.has(id)) continue;
    if (reported.add(id).size > MAX_PER_DOCUMENT) return;
    position = owner;
    const location = { file: object.file, line: lineAt(object.section, warning.offset) };
    const description = describe(warning, document, object);
    if (description) yield { ...description, object, path: warning.path.slice(object.root.length), location };
  }
}

const MAX_PER_DOCUMENT = 200;

function joinedObjects(document: YamlDocument, [object]: readonly Manifest[]): RawFinding[] {
  if (!object) return [];
  return joinedStarts(document)
    .slice(0, MAX_PER_DOCUMENT)
    .map((offset) => {
      const line = lineAt(object.section, offset);
      return {
        check: "duplicate-key",
        object,
        message: `\`---\` is missing before line ${line}, so two objects are read as one. kubectl lets the later one's keys replace the earlier one's; kustomize and Flux reject the file.`,
        remedy: `Add a line with \`---\` before line ${line}.`,
        location: { file: object.file, line },
      };
    });
}

/** Where further objects start. A second `kind` and `metadata` at the top level are not duplicate keys to remove. */
export function joinedStarts(document: YamlDocument): number[] {
  const entries = document.warnings.length > 0 && isMappingNode(document, 0) ? entriesOf(document, 0) : [];
  const count = (key: string): number => entries.filter(({ name }) => name === key).length;
  if (count("kind") < 2 || (count("metadata") < 2 && count("items") < 2)) return [];
  const seen = new Set<string | undefined>();
  const starts: number[] = [];
  for (const { name, key } of entries) {
    if (seen.has(name) && seen.has("kind")) {
      starts.push(document.layout.start(key));
      seen.clear();
    }
    seen.add(name);
  }
  return starts;
}

function describe(
  warning: YamlWarning,
  document: YamlDocument,
  object: Manifest,
): Pick<RawFinding, "check" | "message" | "remedy"> | undefined {
  const path = warning.path.slice(object.root.length);
  const place = `\`${formatPath(path) || "the top level"}\``;
  if (warning.type === "duplicate-key") {
    const lines = entriesOf(document, warning.node)
      .filter(({ name }) => name === path.at(-1))
      .map(({ key }) => lineAt(object.section, document.layout.start(key)));
    return {
      check: "duplicate-key",
      message: `${place} is a duplicate key, on lines ${enumerate(lines.map(String), 10)}. kubectl takes the last one; kustomize and Flux reject the file.`,
      remedy: "Remove the earlier line. A rule that changes the key does that too.",
    };
  }
  if (warning.type === "not-finite") {
    // A rule can still replace such a label, so the check of the result reports it.
    if (path.at(-2) === "labels" || path.at(-2) === "annotations") return undefined;
    return {
      check: METADATA_MAPS.includes(path.at(-2)) ? "invalid-metadata" : "syntax",
      message: `kubectl cannot read ${describeObject(object)}: ${place} is a number that JSON does not have.`,
      remedy: "Put the value in quotes.",
    };
  }
  const isMetadata = warning.type === "null-key" && METADATA_MAPS.includes(path.at(-1));
  return {
    check: isMetadata ? "invalid-metadata" : "syntax",
    message: `kubectl cannot read ${describeObject(object)}: a key in ${place} is ${warning.type === "null-key" ? "null" : "a mapping or a list"}.`,
    remedy: "Put the key in quotes.",
  };
}
