import { dropsUnknownFields, fieldErrors, schemaFor } from "../../apiserver/fields/field-errors.ts";
import { FIELD_TABLE, type Schema, schemaAt } from "../../apiserver/fields/schema.ts";
import { minorOf } from "../../apiserver/fields/served.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import { closest } from "../../match/closest.ts";
import type { Outcome } from "../../rules/outcome.ts";
import type { Path } from "../../value/path.ts";
import type { CheckContext } from "../check.ts";
import { submissionsOf } from "../submissions.ts";
import { aboutField, fieldName } from "./about-field.ts";

/** How many levels of a wrong indentation are looked through. */
const REACH = 2;

/** The way down from a mapping to a field of that name, through exactly so many others. */
function wayTo(name: string, schema: Schema | undefined, depth: number): Path | undefined {
  const fields = schema?.struct?.().fields ?? new Map<string, Schema>();
  if (depth === 0) return fields.has(name) ? [name] : undefined;
  for (const [key, field] of fields) {
    const isList = field.type === "array";
    const rest = wayTo(name, isList ? field.items : field, depth - 1);
    if (rest) return [key, ...(isList ? [0] : []), ...rest];
  }
  return undefined;
}

/** The nearest place that has a field of that name: further in, further out, or both. */
function rightPlace(root: Schema | undefined, path: Path): Path | undefined {
  const parents = path.flatMap((step, at) => (typeof step === "string" ? [path.slice(0, at)] : [])).reverse();
  for (let distance = 1; distance <= REACH; distance++) {
    for (const [up, parent] of parents.slice(0, distance + 1).entries()) {
      const way = wayTo(String(path.at(-1)), schemaAt(root, parent), distance - up);
      if (way) return [...parent, ...way];
    }
  }
  return undefined;
}

function remedyFor(root: Schema | undefined, path: Path): string {
  const near = closest(String(path.at(-1)), schemaAt(root, path.slice(0, -1))?.struct?.().fields.keys() ?? []);
  const place = rightPlace(root, path);
  const moved = place && `it belongs at ${fieldName(place)}`;
  if (near) return `Write ${code(near)}${moved ? `, unless ${moved}` : ""}.`;
  if (!moved && path.at(-2) === "metadata") return "Move it under `labels` or `annotations`, or check its spelling.";
  return moved ? `Move it, if ${moved}.` : "Remove it, or check its spelling and indentation.";
}

export function* unknownField(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  const { deployer, kubeVersion } = context;
  for (const submitted of submissionsOf(context, outcomes)) {
    const { submission } = submitted;
    for (const { type, path } of fieldErrors(submission)) {
      if (type !== "unknown") continue;
      const schema = schemaFor(submission);
      const mayBeNew = !schema?.source && minorOf(kubeVersion) > minorOf(FIELD_TABLE.newest);
      const isDropped = dropsUnknownFields(submission, deployer, path);
      const fact = `${schema?.source ? "its CRD" : "it"} has no field ${fieldName(path)}`;
      const verdict = isDropped
        ? `This ${submission.kind} is applied without a field: ${fact}. ${deployer.title} lets that pass, and kubectl's client-side apply would refuse it.`
        : `This ${submission.kind} would be refused: ${fact}.`;
      yield {
        check: "unknown-field",
        message: mayBeNew ? `${verdict} That is as of Kubernetes ${FIELD_TABLE.newest}, and yours is newer.` : verdict,
        remedy: remedyFor(schema, path),
        asWarning: isDropped || mayBeNew,
        ...aboutField(submitted, path, "unknown-field"),
      };
    }
  }
}
