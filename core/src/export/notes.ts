import type { ObjectRef } from "../findings/finding.ts";
import { enumerate } from "../findings/words.ts";
import type { Rest } from "../helm/rest.ts";
import { isFromCrdsFolder } from "../helm/source.ts";
import { describeObject } from "../manifest/describe.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Outcome } from "../rules/outcome.ts";
import { groupBy } from "../value/group-by.ts";
import { mappingAt, type Value } from "../value/value.ts";
import type { ExportNote, ExportRequest } from "./model.ts";
import { isHelmHook, type Patches } from "./targets.ts";

const MOST_NAMED = 6;

/** A note that ends in a list of the objects that it is about, or no note if there are none. */
export function about(objects: readonly ObjectRef[], severity: ExportNote["severity"], message: string): ExportNote[] {
  if (objects.length === 0) return [];
  return [
    {
      severity,
      message: `${message} This concerns ${enumerate([...new Set(objects.map(describeObject))], MOST_NAMED)}.`,
    },
  ];
}

function edited(edits: readonly Rest[], test: (edit: Rest) => boolean): Manifest[] {
  return edits.filter(test).map(({ outcome }) => outcome.manifest);
}

export function editedHooks(edits: readonly Rest[]): Manifest[] {
  return edited(edits, ({ outcome }) => isHelmHook(outcome.manifest));
}

export function editedCrdFiles(edits: readonly Rest[]): Manifest[] {
  return edited(edits, ({ outcome }) => isFromCrdsFolder(outcome.manifest));
}

export function editedRenamed({ renamed = [] }: ExportRequest, edits: readonly Rest[]): Manifest[] {
  return edited(edits, ({ outcome }) => renamed.includes(outcome.manifest));
}

/** Objects that kustomize takes for one and the same. */
export function twinsIn(objects: readonly Manifest[]): Manifest[][] {
  const byIdentity = groupBy(
    objects.filter(({ name }) => name !== null),
    ({ apiVersion, kind, namespace, name }) => JSON.stringify([apiVersion, kind, namespace ?? "default", name]),
  );
  return [...byIdentity.values()].filter((twins) => twins.length > 1);
}

function suffersFromRounding(value: Value): boolean {
  if (typeof value === "bigint") return String(Number(value)) !== String(value);
  return typeof value === "object" && Object.values(value ?? {}).some(suffersFromRounding);
}

/** kustomize writes annotation keys without quotes, and then fails on those that it reads back as no text. */
const KEY_READ_AS_NO_TEXT =
  /^(true|True|TRUE|false|False|FALSE|null|Null|NULL|\d[\d_]*(\.[\d_]*)?([eE]-?\d+)?|0[xX][\da-fA-F_]+|0[oO][0-7_]+|0[bB][01_]+|\d{4}-\d\d?-\d\d?)$/;

function hasKeyReadAsNoText({ value }: Outcome): boolean {
  return Object.keys(mappingAt(value, ["metadata", "annotations"]) ?? {}).some((key) => KEY_READ_AS_NO_TEXT.test(key));
}

/** What holds for every route that goes through kustomize. `twins` are those that it will meet in one build. */
export function kustomizeNotes(
  request: ExportRequest,
  edits: readonly Rest[],
  { patches, untargetable }: Patches,
  twins: readonly Manifest[],
): ExportNote[] {
  if (edits.length === 0) return [];
  const { run } = request;
  const instead = "Use the post-renderer, or `kubestamp apply`.";
  const duplicateKeys = run.input.observations.flatMap(({ check, object }) =>
    check === "duplicate-key" && object ? [object] : [],
  );
  const byName: ExportNote = {
    severity: "note",
    message: "The patches pick objects by name. Export again when the release name, the values or the chart change.",
  };
  return [
    ...about(
      run.input.objects.filter(({ name }) => name === null),
      "warning",
      `kustomize refuses input in which an object has no name, such as one with \`generateName\`. ${instead}`,
    ),
    ...about(twins, "warning", `kustomize refuses input in which two objects have one kind and name. ${instead}`),
    ...about(duplicateKeys, "warning", `kustomize refuses input in which a key stands twice. ${instead}`),
    ...about(
      run.outcomes.filter(hasKeyReadAsNoText).map(({ manifest }) => manifest),
      "warning",
      `kustomize fails on an annotation whose key looks like a number, a date, \`true\`, \`false\` or \`null\`. ${instead}`,
    ),
    ...about(
      editedRenamed(request, edits),
      "warning",
      `These objects get a new name in each render, so no patch will find them. ${instead}`,
    ),
    ...about(untargetable, "warning", "No patch can pick these objects alone, so their changes are left out."),
    ...about(
      edited(edits, ({ outcome }) => suffersFromRounding(outcome.value)),
      "warning",
      "kustomize rounds integers above 2^53 in an object that it patches.",
    ),
    ...about(
      edited(edits, ({ outcome, changes }) =>
        outcome.embedded.some((inner) => inner.changes.length > 0 && changes.some(({ path }) => path[0] === "data")),
      ),
      "note",
      "kustomize cannot edit a manifest that is held as text, so the patch holds the whole text and hides later changes to it.",
    ),
    ...(patches.length > 0 ? [byName] : []),
  ];
}

/** What to know when values do a part of the work. `carriesValues` says whether the export holds them itself. */
export function planNotes({ plan }: ExportRequest, edits: readonly Rest[], carriesValues: boolean): ExportNote[] {
  const notes: ExportNote[] = [];
  if (edits.length === 0) {
    const message = plan?.wanted
      ? "Helm values make every change, so no patch is needed."
      : "The rules change nothing.";
    notes.push({ severity: "note", message });
  }
  if (!plan?.reached) return notes;
  if (!carriesValues && edits.length > 0) {
    const message = `Helm values make ${plan.reached} of ${plan.wanted} changes. This export makes the others, so use both.`;
    notes.push({ severity: "note", message });
  }
  if (plan.confidence === "guessed") {
    const message = "The values are guessed. What they fail to do is not in this export: verify them first.";
    notes.push({ severity: "warning", message });
  }
  return notes;
}
