import type { Observation } from "../findings/finding.ts";
import { enumerate } from "../findings/words.ts";
import { formatPath, startsWith } from "../value/path.ts";
import { entriesOf, type Oddity, type YamlDocument } from "../yaml/document.ts";
import { describeObject } from "./describe.ts";
import type { Manifest } from "./model.ts";
import { lineAt } from "./position.ts";

const METADATA_MAPS: readonly unknown[] = ["labels", "annotations", "matchLabels"];

/** Keys that stand twice, and what kubectl cannot turn into JSON, in the objects of one document. */
export function* observeOddities(document: YamlDocument, objects: readonly Manifest[]): Generator<Observation> {
  const reported = new Set<string>();
  let position = 0;
  for (const oddity of document.oddities) {
    // Both are in reading order, so the search goes on from the last owner.
    const owner = objects.findIndex((each, index) => index >= position && startsWith(oddity.path, each.root));
    const object = objects[owner];
    const id = oddity.type + formatPath(oddity.path);
    if (!object || reported.has(id)) continue;
    if (reported.add(id).size > MOST_PER_DOCUMENT) return;
    position = owner;
    const location = { file: object.file, line: lineAt(object.section, oddity.offset) };
    const description = describe(oddity, document, object);
    if (description) yield { ...description, object, path: oddity.path.slice(object.root.length), location };
  }
}

const MOST_PER_DOCUMENT = 200;

function describe(
  oddity: Oddity,
  document: YamlDocument,
  object: Manifest,
): Pick<Observation, "check" | "message" | "remedy"> | undefined {
  const path = oddity.path.slice(object.root.length);
  const place = `\`${formatPath(path) || "the top level"}\``;
  if (oddity.type === "duplicate-key") {
    const lines = entriesOf(document, oddity.node)
      .filter(({ name }) => name === path.at(-1))
      .map(({ key }) => lineAt(object.section, document.layout.start(key)));
    return {
      check: "duplicate-key",
      message: `${place} stands more than once, on lines ${enumerate(lines.map(String), 10)}. kubectl takes the last one; kustomize and Flux reject the file.`,
      remedy: "Remove the earlier line. A rule that changes the key does that too.",
    };
  }
  if (oddity.type === "not-finite") {
    // A rule can still replace such a label, so the check of the result reports it.
    if (path.at(-2) === "labels" || path.at(-2) === "annotations") return undefined;
    return {
      check: METADATA_MAPS.includes(path.at(-2)) ? "invalid-metadata" : "syntax",
      message: `kubectl cannot read ${describeObject(object)}: ${place} is a number that JSON does not have.`,
      remedy: "Put the value in quotes.",
    };
  }
  const isMetadata = oddity.type === "null-key" && METADATA_MAPS.includes(path.at(-1));
  return {
    check: isMetadata ? "invalid-metadata" : "syntax",
    message: `kubectl cannot read ${describeObject(object)}: a key in ${place} is ${oddity.type === "null-key" ? "null" : "a mapping or a list"}.`,
    remedy: "Put the key in quotes.",
  };
}
