import { lastKey } from "../../kinds/discover.ts";
import { leavesOf } from "../../secrets/texts.ts";
import { toJson } from "../../value/json.ts";
import { isList, isMapping, pathsIn, textAt, type Value } from "../../value/value.ts";
import { isItemChange } from "../plan/field-changes.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { type Assignment, isBlank, isNamedFor, type KnownKey, stemOf } from "./known-keys.ts";
import { isText, typed } from "./texts.ts";

const MAX_GUESSES = 12;
const SHORTEST_NAME = 4;
const FLAG = /^-[\w.-]+=/;

/** What a missed change tells about the key that makes it. */
interface Clue {
  readonly before: Value | undefined;
  readonly after: Value | undefined;
  readonly field: string;
  /** The letters of what changes, and of where its object comes from. */
  readonly words: string;
  readonly where: string;
  readonly source: string | null;
  readonly flipsSwitch: boolean;
  /** What a template that prints it would spell out. The first is its name or its flag, or else its first field. */
  readonly literals: readonly string[];
}

/**
 * For keys that can carry no marker: switches, keys that take only certain words, and those that add an item of their
 * own. Each costs a render, so these are only the few that are named in the missed changes, or read beside their text.
 */
export function guessAssignments(keys: readonly KnownKey[], missed: readonly WantedChange[]): Assignment[] {
  const clues = missed.map(clueOf);
  const guesses = keys.flatMap((known) => guessFor(known, clues));
  return guesses.sort((a, b) => b.score - a.score).slice(0, MAX_GUESSES);
}

function clueOf({ object, path, change }: WantedChange): Clue {
  const { before, after } = change;
  const value = after ?? before ?? null;
  const owner = path.at(-1) === "value" ? textAt(object.value, path.with(-1, "name")) : undefined;
  const [old, now] = [before, after].map((side) => (typeof side === "string" ? side.split("\n") : []));
  const lines = [
    ...(old ?? []).filter((line) => !now?.includes(line)),
    ...(now ?? []).filter((line) => !old?.includes(line)),
  ];
  const words = [...path.slice(-3), owner, typeof value === "object" ? toJson(value) : "", ...lines].join();
  const name =
    isItemChange(change) && typeof value === "string" ? (FLAG.exec(value)?.[0] ?? value) : textAt(value, ["name"]);
  const fields = [...pathsIn(value), path].map((inner) => `${lastKey(inner)}:`);
  return {
    before,
    after,
    field: stemOf(lastKey(path)),
    words: stemOf(`${words}x`),
    where: `${object.source} ${object.name} ${object.kind}`.toLowerCase().replace(/[^a-z\d]/g, ""),
    source: object.source,
    flipsSwitch: typeof value === "boolean" || /true|false/i.test(words),
    literals: [...new Set([owner ?? name ?? [], fields].flat())],
  };
}

function guessFor(known: KnownKey, clues: readonly Clue[]): (Assignment & { score: number }) | [] {
  const { key, current, readAt } = known;
  if (isMapping(current) || (isList(current) && current.length > 0)) return [];
  const isSwitch = typeof current === "boolean";
  const steps = key.filter((step) => !/^(enabled?|create)$/.test(`${step}`)).map(String);
  const name = stemOf(`${steps.at(-1)}`.replace(/^(enable|disable|use|create)|Enabled$/, ""));
  const passages = isSwitch || isBlank(current) ? known.passages() : [];
  const fitting = clues.flatMap((clue) => {
    const { field, words, where, before, after, literals } = clue;
    const passage = passages.find((text) => text.includes(literals[0] ?? "")) ?? "";
    const isNamed = name.length >= SHORTEST_NAME && words.includes(name);
    const stepsIn = (text: string): number => steps.filter((step) => text.includes(stemOf(step))).length;
    const fitsSwitch =
      isNamed ||
      (clue.flipsSwitch && isNamedFor({ stems: [name] }, field)) ||
      (after === undefined && stepsIn(words) > 0) ||
      (passage !== "" && (before === undefined || after === undefined));
    const fitsBlank =
      before === undefined
        ? passage !== "" || (isNamed && !isList(current) && isNamedFor(known, field) === (typeof after === "boolean"))
        : passage !== "" && isNamedFor(known, field);
    const value = isSwitch ? !current : valueFor(known, after, passage);
    if (value === undefined || !(isSwitch ? fitsSwitch : isBlank(current) ? fitsBlank : current === before)) return [];
    const spelled = literals.filter((literal) => passage.includes(literal)).length;
    const isReadThere = readAt.some(({ file }) => file === clue.source);
    const nearness = stepsIn(where) + stepsIn(words) + Math.min(spelled, 3) + Number(isReadThere);
    return { key, value, score: (isNamed ? Math.min(name.length, 12) : 0) + 4 * nearness - 2 * steps.length };
  });
  const [best] = fitting.sort((a, b) => b.score - a.score);
  return best ? { ...best, score: best.score + Math.min(fitting.length, 4) } : [];
}

/** The one part of a new field that the template does not spell out. A list's items are printed with commas between. */
function valueFor(known: KnownKey, after: Value | undefined, passage: string): Value | undefined {
  const open = leavesOf(after).filter(({ text }) => !passage.includes(text));
  const inItem = textAt(after, ["value"]) ?? (open.length === 1 ? open[0]?.text : undefined);
  const given = typeof after === "object" ? inItem : typeof after === "string" ? after.replace(FLAG, "") : after;
  if (isList(known.current)) return isText(given) ? `${given}`.split(",") : undefined;
  return given === undefined ? undefined : typed(known, given);
}
