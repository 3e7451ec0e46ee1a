import type { Fix, RuleEdit } from "../../findings/finding.ts";
import type { Place, PlaceName } from "../../kinds/place.ts";
import { wellKnownKey } from "../../kinds/well-known.ts";
import type { Manifest } from "../../manifest/model.ts";
import type { MetadataField, Rule } from "../../rules/model.ts";
import { filterFor } from "../fixes.ts";
import type { Stray } from "./sightings.ts";

function rightField({ known, field }: Stray): MetadataField {
  return known.fields.includes(field) ? field : (known.fields[0] ?? field);
}

function titleFor(stray: Stray, home: Place): string {
  if (home === stray.place) return `Move ${stray.key} to the ${rightField(stray)}`;
  return `Move ${stray.key} to the ${home.name}`;
}

/** For a key that came with the input: one rule takes it out, and another puts it where it belongs. */
export function moveInInput(stray: Stray, home: Place, manifest: Manifest, file: number): Fix | undefined {
  const match = filterFor(manifest);
  if (!match) return undefined;
  const { key, field, place, value } = stray;
  const scope = { match, ...(manifest.embeddedAt && { embedded: true }) };
  const remove = { name: `Remove the stray ${key}`, ...scope, places: [place.name], [field]: { [key]: null } };
  const set = { name: `Set ${key}`, ...scope, places: [home.name], [rightField(stray)]: { [key]: value } };
  return { title: titleFor(stray, home), file, edits: [remove, set].map((rule) => ({ op: "addRule", value: rule })) };
}

/**
 * Moves a key, with the rule's other keys that belong in the same place. If the rule does more, they go into a new
 * rule after it. With `keepPlaces`, the rule also reaches objects on which the key is right where it is.
 */
export function moveInRule(stray: Stray, home: Place, rule: Rule, keepPlaces: boolean): Fix | undefined {
  const field = rightField(stray);
  const own = rule[stray.field];
  const moved = own.filter(({ op, key }) => {
    const other = wellKnownKey(key);
    const travels = field === stray.field ? op !== "remove" : op === "set" || op === "default";
    return travels && other?.tool === stray.known.tool && habitsOf(other) === habitsOf(stray.known);
  });
  // A patch may be what matches the objects, and it does not move along.
  if (!moved.some(({ key }) => key === stray.key) || (rule.patch && rule.match.length === 0)) return undefined;

  const { file, path } = rule.address;
  const places: readonly PlaceName[] =
    home === stray.place ? rule.places : [...(keepPlaces ? rule.places : []), home.name];
  const isWholeRule = moved.length === rule.labels.length + rule.annotations.length;
  const staysInRule = isWholeRule || home === stray.place;
  const target = staysInRule ? path : [...path.slice(0, -1), Number(path.at(-1)) + 1];

  const edits: RuleEdit[] = [];
  if (!staysInRule) {
    edits.push({ op: "insert", path: target, value: { name: `${stray.known.tool} on the ${home.name}` } });
    for (const filter of ["match", "exclude"] as const) {
      if (rule[filter].length > 0) edits.push({ op: "copy", from: [...path, filter], path: [...target, filter] });
    }
    if (rule.embedded) edits.push({ op: "set", path: [...target, "embedded"], value: true });
  }
  if (home !== stray.place) edits.push({ op: "set", path: [...target, "places"], value: [...new Set(places)] });
  if (!staysInRule || field !== stray.field) {
    for (const { key } of moved) {
      edits.push({ op: "move", from: [...path, stray.field, key], path: [...target, field, key] });
    }
    if (moved.length === own.length) edits.push({ op: "remove", path: [...path, stray.field] });
  }
  return { title: titleFor(stray, home), file, edits };
}

function habitsOf({ homes, fields }: Stray["known"]): string {
  return JSON.stringify([homes, fields]);
}
