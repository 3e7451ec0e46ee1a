import { count } from "../findings/words.ts";
import { Refusal } from "../limits.ts";
import { splitDocuments } from "../manifest/split.ts";
import { child, isList, isMapping, type Mapping } from "../value/value.ts";
import { formatYaml } from "../yaml/format.ts";
import { readYaml } from "../yaml/read.ts";
import { rewriteYaml } from "../yaml/rewrite.ts";
import type { Confidence, ValuesPlan } from "./plan.ts";
import { keyName, mergeValues, readValues, type ValuesKey } from "./values-tree.ts";

export const SNIPPET_FILE = "kubestamp-values.yaml";

const STANDING: Record<Confidence, string> = {
  verified: "verified: compared with a render of this very snippet",
  learned: "learned: from a profile of the chart, not yet rendered",
  guessed: "guessed: a draft, to be checked against a render",
};

/** A values file that says how far it can be trusted. Every value is quoted, so that none changes its type. */
export function formatSnippet({ chart, confidence, values, wanted, reached, spill }: ValuesPlan): string {
  // The name comes from the input, and must not be able to end the comment.
  const subject = chart
    ? ` for ${[chart.name, chart.version ?? ""]
        .join(" ")
        .replace(/[^!-~]+/g, " ")
        .trim()}`
    : "";
  const cost = spill.length > 0 ? `, and ${count(spill.length, "change")} that no rule asks for` : "";
  return [
    `# Helm values${subject} (${STANDING[confidence]}).`,
    `# They ${confidence === "guessed" ? "may " : ""}make ${reached} of ${count(wanted, "change")}${cost}.`,
    formatYaml(values, { quoteAll: true }),
  ].join("\n");
}

/** The user's values file with the snippet in it, and every other line as it was. Throws a `Refusal`. */
export function mergeSnippet(valuesText: string, values: Mapping): string {
  if (valuesText.startsWith("\uFEFF")) return `\uFEFF${mergeSnippet(valuesText.slice(1), values)}`;
  const own = readValues(valuesText, "your values file");
  const occupied = findOccupied(own, values, []);
  if (occupied) {
    throw new Refusal(`\`${keyName(occupied)}\` is no mapping in your values file, and the snippet would replace it.`);
  }
  if (Object.keys(values).length === 0) return valuesText;
  // Helm 3 reads only the first document, and for Helm 4 a later one would outrank it.
  const documents = [...splitDocuments(valuesText)];
  const [position = 0, another] = documents.flatMap((text, index) => (readYaml(text) === null ? [] : [index]));
  if (another !== undefined) throw new Refusal("Your values file has several documents. Join them, and merge again.");
  documents[position] = rewriteYaml(documents[position] ?? "", () => mergeValues(own, values));
  return documents.join("");
}

function findOccupied(own: Mapping, values: Mapping, parent: ValuesKey): ValuesKey | undefined {
  for (const [name, value] of Object.entries(values)) {
    const present = child(own, name) ?? "";
    if (!isMapping(value) || present === "" || (isList(present) && present.length === 0)) continue;
    const occupied = isMapping(present) ? findOccupied(present, value, [...parent, name]) : [...parent, name];
    if (occupied) return occupied;
  }
  return undefined;
}
