import { compareRenders } from "../../helm/compare/compare.ts";
import type { TrialRender } from "../../helm/compare/read-render.ts";
import { Refusal } from "../../limits.ts";
import type { Input } from "../../manifest/model.ts";
import { toJson } from "../../value/json.ts";
import { groupBy } from "../../value/maps.ts";
import { equal, listAt, type Mapping, pathsIn, valueAt } from "../../value/value.ts";
import { isDigestAt } from "../plan/checksums.ts";
import { fieldChanges } from "../plan/field-changes.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { LIST, NESTED_MAP } from "./collections.ts";
import { splitSuspects, switchesNamedBy } from "./failures.ts";
import { type Assignment, assign, isBlank, type KnownKey } from "./known-keys.ts";
import type { FieldEntry, FieldType, Hit, ProbedKey } from "./model.ts";
import { isText, PART_OF_STRING, SCALAR } from "./texts.ts";

/** A key is probed as the first type that takes it. */
const FIELD_TYPES: readonly FieldType[] = [SCALAR, PART_OF_STRING, LIST, NESTED_MAP];

const MAX_ROUNDS = 4;
const MAX_RENDERS = 80;

export interface FieldProber {
  readonly baseline: Input;
  readonly render: TrialRender;
  /** The coalesced values. */
  readonly values: Mapping;
  readonly keys: readonly KnownKey[];
}

/** Gives each key that may make a change a marker, and works out from where those land what the keys could be set to. */
export async function findEntries(
  prober: FieldProber,
  sought: readonly WantedChange[],
  wanted: readonly WantedChange[],
): Promise<FieldEntry[]> {
  const tests = FIELD_TYPES.flatMap((type) => sought.map((change) => ({ type, markerOf: type.markersFor(change) })));
  const candidates: ProbedKey[] = [];
  for (const key of prober.keys) {
    for (const { type, markerOf } of tests) {
      const marker = markerOf?.(key, candidates.length);
      if (!marker?.values.length) continue;
      candidates.push({ ...key, type, marker, failures: 0, hits: [] });
      break;
    }
  }

  const probe = createProbe(prober);
  // One key can hide another, mostly a wider one. So each round drops the narrowest of those that showed.
  const narrowness = ({ key }: ProbedKey): number => (key[0] === "global" ? 0 : Math.min(key.length, 2));
  let left = candidates;
  for (let round = 0; round < MAX_ROUNDS && left.length > 0; round++) {
    await probe(left);
    const shown = left.filter((key) => key.hits.length > 0 && !isPrintedBesideOthers(key));
    const narrowest = Math.max(0, ...shown.map(narrowness));
    if (shown.length === 0) break;
    left = left.filter((key) => !shown.includes(key) || narrowness(key) < narrowest);
  }
  const live = candidates.filter(({ hits }) => hits.length > 0);
  return [...groupBy(live, ({ type }) => type.entries)].flatMap(([entries, keys]) => entries(keys, wanted));
}

/** Such a key hides none that it does not hide already, and a hidden one may need it to complete a text. */
function isPrintedBesideOthers({ current, hits }: ProbedKey): boolean {
  return isText(current) && !isBlank(current) && hits.some(({ parts }) => parts.length > 1);
}

/** A render that fails is split until it passes. A key that fails on its own tries its next shape. */
function createProbe({ baseline, render, values }: FieldProber): (keys: readonly ProbedKey[]) => Promise<void> {
  const switches: Assignment[] = [];
  let renders = 0;
  const probe = async (all: readonly ProbedKey[]): Promise<void> => {
    const keys = all.filter(({ marker, failures }) => failures < marker.values.length);
    const [only, second] = keys;
    if (!only || renders++ > MAX_RENDERS) return;
    const markers = keys.map(({ key, marker, failures }) => ({ key, value: marker.values[failures] ?? null }));
    const result = await render(assign({}, [...markers, ...switches], values));
    if (!(result instanceof Refusal)) return recordHits(keys, baseline, result);
    const named = switchesNamedBy(result, values).filter(({ key }) => !switches.some((set) => equal(set.key, key)));
    switches.push(...named);
    if (named.length === 0 && !second) only.failures++;
    for (const part of named.length === 0 && second ? splitSuspects(keys, (key) => [key], result) : [keys])
      await probe(part);
  };
  return probe;
}

function recordHits(keys: readonly ProbedKey[], baseline: Input, render: Input): void {
  const byMarker = new Map(keys.map((key) => [key.marker.text, key]));
  const escaped = [...byMarker.keys()].map((text) => text.replace(/[.+]/g, "\\$&"));
  const anyMarker = new RegExp(`(?<!\\d)(${escaped.join("|")})(?!\\d)`);
  for (const { object, rendered, ...difference } of compareRenders(baseline, render).differences) {
    if (isDigestAt(difference.path, difference.after)) continue;
    for (const { path, after = null } of fieldChanges(difference, object.value, rendered)) {
      if (!anyMarker.test(toJson([path, after]))) continue;
      for (const inner of [[], ...pathsIn(after)]) {
        const [field, value] = [[...path, ...inner], valueAt(after, inner)];
        const owner = byMarker.get(`${field.at(-1)}`);
        const pieces = isText(value) && !owner ? `${value}`.split(anyMarker).filter(Boolean) : [];
        const parts = pieces.map((piece) => byMarker.get(piece) ?? piece);
        // Beside an item that another marker adds, a changed argument looks like a new one.
        const old = parts.map((part) => (typeof part === "string" ? part : part.current)).join("");
        const position = old ? listAt(object.value, field.slice(0, -1)).indexOf(old) : -1;
        const isMoved = position >= 0 && valueAt(object.value, field) !== old;
        const hit: Hit = { object, path: isMoved ? field.with(-1, position) : field, parts };
        for (const key of new Set([owner, ...hit.parts])) if (typeof key === "object") key.hits.push(hit);
      }
    }
  }
}
