import { code } from "../../findings/words.ts";
import { type FieldRef, toFieldRef } from "../../helm/compare/field-ref.ts";
import { keyName, type ValuesKey } from "../../helm/values-file.ts";
import { Refusal } from "../../limits.ts";
import { isSecretAt } from "../../secrets/paths.ts";
import { leavesOf } from "../../secrets/texts.ts";
import { toJson } from "../../value/json.ts";
import { groupBy } from "../../value/maps.ts";
import { overlaps, startsWith } from "../../value/path.ts";
import { isList, type Mapping, valueAt } from "../../value/value.ts";
import { plannedKey } from "../plan/assemble.ts";
import type { EntryFailure } from "../plan/entries.ts";
import { explainField } from "../plan/explain.ts";
import { isItemChange, isMetadataPath } from "../plan/field-changes.ts";
import type { ExtraChange, ValuesPlan } from "../plan/plan.ts";
import { listCaveats, type Proof, type ProofRequest } from "../plan/prove.ts";
import type { RenderResult } from "../plan/render-tester.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { outermostList } from "../profile/write-entries.ts";
import { chooseFieldEntries } from "./choose-fields.ts";
import { splitSuspects, switchesNamedBy } from "./failures.ts";
import { guessAssignments } from "./guesses.ts";
import { refusedObjects } from "./incomplete.ts";
import { type Assignment, assign, isBlank, type KnownKey } from "./known-keys.ts";
import type { FieldEntry } from "./model.ts";
import { type FieldProber, findEntries } from "./probe-fields.ts";

/** A render of some entries on top of the values for labels and annotations. */
interface Trial {
  readonly values: Mapping;
  readonly switches: readonly Assignment[];
  readonly result: RenderResult | Refusal;
  /** What it changes that nothing allows. */
  readonly harm: readonly (FieldRef & { readonly change?: ExtraChange["change"] })[];
}

/** Adds to the values for labels and annotations those for every other field, and proves all of them in one render. */
export async function proveFields(request: ProofRequest, prober: FieldProber, metadata: Proof): Promise<ValuesPlan> {
  const { wanted, allowSpill } = request;
  const missed = wanted.filter((change) => !metadata.reached.has(change));
  const sought = missed.filter(({ path, result }) => !isMetadataPath(path) && !isSecretAt(result, path));
  const search = new FieldSearch(request, prober, metadata);
  const isMereSpill = ({ reason, makes }: FieldEntry): boolean =>
    allowSpill && reason === "spill" && makes.every(({ change }) => change.before === undefined);
  const found = await findEntries(prober, sought, wanted);
  search.add(found.map((entry) => (isMereSpill(entry) ? { ...entry, reason: undefined } : entry)));
  let proven = await search.prove(new Set(sought));
  const left = sought.filter((change) => !proven.result.reached.has(change));
  // The key that removes something may be the one that puts another thing in its place.
  const losing = new Set(left.flatMap(({ object, change }) => (change.after === undefined ? object : [])));
  const guesses = guessAssignments(
    prober.keys,
    sought.filter((each) => !proven.result.reached.has(each) || losing.has(each.object)),
  );
  if (await search.tryGuesses(guesses, sought, proven.result.reached)) {
    const again = await search.prove(new Set(sought));
    if (again.result.reached.size > proven.result.reached.size) proven = again;
  }

  const { chosen, values, switches, result } = proven;
  const { reached, unexpected: spill, checksums, unstable } = result;
  const assignments = chosen.flatMap((entry) => entry.assignments.map(({ key }) => ({ key, entry })));
  const lists = assignments
    .map(({ key }) => repeatedPart(key, prober.values))
    .filter((key) => key && isList(valueAt(prober.values, key)));
  const needed = switches.map(({ key }) => keyName(key));
  const reasons = new Map(missed.map((change, index) => [change, metadata.plan.unreached[index]]));
  const items = [...result.positions].filter(([{ change }]) => isItemChange(change));
  return {
    ...metadata.plan,
    values,
    reached: reached.size,
    keys: [
      ...metadata.plan.keys,
      ...[...groupBy(assignments, ({ key }) => keyName(key))].map(([key, group]) =>
        plannedKey(key, [...new Set(group.flatMap(({ entry }) => entry.makes))].map(toFieldRef)),
      ),
    ],
    unreached: missed.flatMap((change) => {
      if (reached.has(change)) return [];
      return (isMetadataPath(change.path) && reasons.get(change)) || explainField(change, search.entries);
    }),
    caveats: [
      ...new Set([...metadata.plan.caveats, ...listCaveats(lists)]),
      ...needed.map((key) => `The chart refuses these values unless ${code(key)} is true, so they set it.`),
    ],
    ...(needed.length > 0 && { switches: needed }),
    ...(items.length > 0 && {
      items: items.map(([change, position]) => ({
        ...toFieldRef(change),
        ...(change.follows !== undefined && { position }),
      })),
    }),
    spill,
    checksums,
    unstable,
  };
}

/** What the values hold under a key or around it, and Helm would not merge with a new value. */
function repeatedPart(key: ValuesKey, values: Mapping): ValuesKey | undefined {
  const current = valueAt(values, key);
  return (
    outermostList({ key }) ?? ((isList(current) || typeof current === "string") && !isBlank(current) ? key : undefined)
  );
}

class FieldSearch {
  entries: FieldEntry[] = [];
  private switches: readonly Assignment[] = [];
  private readonly byName: ReadonlyMap<string, KnownKey>;

  constructor(
    private readonly request: ProofRequest,
    private readonly prober: FieldProber,
    private readonly metadata: Proof,
  ) {
    this.byName = new Map(prober.keys.map((key) => [keyName(key.key), key]));
  }

  add(entries: readonly FieldEntry[]): void {
    const idOf = ({ assignments }: FieldEntry): string =>
      assignments
        .map(({ key, value }) => toJson([key, value]))
        .sort()
        .join();
    const all = [...this.entries, ...entries.filter(({ assignments }) => assignments.length > 0)];
    this.entries = [...groupBy(all, idOf).values()].map((same) => same.findLast(({ reason }) => !reason) ?? same[0]);
  }

  /** Each round that fails rules an entry out or narrows it. No entries at all cannot fail. */
  async prove(sought: ReadonlySet<WantedChange>): Promise<Trial & { chosen: FieldEntry[]; result: RenderResult }> {
    for (;;) {
      const chosen = chooseFieldEntries(
        this.entries.filter(({ reason }) => !reason),
        sought,
      );
      for (const entry of chosen) if (await this.repeatsSecret(entry)) entry.reason = "repeats-secret";
      if (chosen.some(({ reason }) => reason)) continue;
      const trial = await this.render(chosen);
      const { result } = trial;
      if (result instanceof Refusal && chosen.length === 0) throw result;
      if (result instanceof Refusal || (trial.harm.length > 0 && chosen.length > 0)) {
        await this.blame(chosen, trial);
        continue;
      }
      const short = chosen.filter(({ makes }) => makes.some((change) => !result.reached.has(change)));
      if (short.length === 0) {
        if (await this.ruleOutIncomplete(chosen, result)) continue;
        // The entry that needed a switch may have been ruled out since.
        const bare = await this.render(chosen, []);
        if (bare.result instanceof Refusal || bare.harm.length > 0 || bare.result.reached.size !== result.reached.size)
          return { ...trial, chosen, result };
        return { ...bare, chosen, result: bare.result };
      }
      for (const entry of short) {
        const made = entry.makes.filter((change) => result.reached.has(change));
        if (made.length > 0) entry.makes = made;
        else entry.reason = "not-in-render";
      }
    }
  }

  /** Where the server would refuse an object, drops the entry without which it would not, or else all for that object. */
  private async ruleOutIncomplete(chosen: readonly FieldEntry[], result: RenderResult): Promise<boolean> {
    const refused = refusedObjects(result, this.request.wanted);
    const suspects = chosen.filter(({ makes }) => makes.some(({ object }) => object === refused[0]));
    let culprits = suspects;
    for (const suspect of suspects) {
      const { result: without } = await this.render(chosen.filter((entry) => entry !== suspect));
      if (without instanceof Refusal || refusedObjects(without, this.request.wanted).length >= refused.length) continue;
      culprits = [suspect];
      break;
    }
    for (const entry of culprits) entry.reason = "incomplete";
    return culprits.length > 0;
  }

  /** Renders each alone, and keeps those that do only what is wanted. Returns whether any adds to what is reached. */
  async tryGuesses(
    guesses: readonly Assignment[],
    sought: readonly WantedChange[],
    reached: ReadonlySet<WantedChange>,
  ): Promise<boolean> {
    const left = new Set(sought.filter((change) => !reached.has(change)));
    const count = left.size;
    for (const { key, value } of guesses) {
      if (left.size === 0) break;
      const entry: FieldEntry = { assignments: [{ key, value }], places: [], spill: [], makes: [] };
      const { result, harm } = await this.render([entry]);
      const makes = result instanceof Refusal ? [] : sought.filter((change) => result.reached.has(change));
      if (makes.length === 0) continue;
      this.add([{ ...entry, makes, reason: harm.length > 0 ? "side-effect" : undefined }]);
      for (const change of harm.length > 0 ? [] : makes) left.delete(change);
    }
    return left.size < count;
  }

  private async repeatsSecret({ assignments, makes }: FieldEntry): Promise<boolean> {
    const { run, holdsSecret } = this.request;
    const asked = leavesOf(makes.map(({ change }) => change.after ?? null));
    for (const { key, value } of assignments) {
      const repeated = repeatedPart(key, this.prober.values);
      if (repeated && (await holdsSecret(repeated))) return true;
      const isSecret = (text: string): boolean =>
        run.mask(text) !== text && !asked.some((leaf) => leaf.text.includes(text));
      if (leavesOf(value).some(({ text }) => isSecret(text))) return true;
    }
    return false;
  }

  private async render(
    entries: readonly FieldEntry[],
    switches = entries.length > 0 ? this.switches : [],
  ): Promise<Trial> {
    const { plan, reached } = this.metadata;
    const values = assign(
      plan.values,
      [...entries.flatMap(({ assignments }) => assignments), ...switches],
      this.prober.values,
    );
    const result = await this.request.testRender(values);
    if (result instanceof Refusal) {
      const named = switches.length > 0 ? [] : switchesNamedBy(result, this.prober.values);
      if (named.length > 0) this.switches = named;
      return named.length > 0 ? this.render(entries, named) : { values, switches, result, harm: [] };
    }
    const allowed = entries.flatMap(({ spill }) => spill);
    const isSpill = ({ object, path, change }: ExtraChange): boolean =>
      change === "added" &&
      allowed.some((place) => place.object.index === object.index && startsWith(path, place.path));
    const lost = [...reached].filter((change) => !result.reached.has(change)).map(toFieldRef);
    return { values, switches, result, harm: [...result.disallowed.filter((extra) => !isSpill(extra)), ...lost] };
  }

  /** A loss or a wrong result is put down to the narrowest entry that writes its place. For any other harm, the entries are split. */
  private async blame(entries: readonly FieldEntry[], { result, harm }: Trial): Promise<void> {
    const reason: EntryFailure = result instanceof Refusal ? "breaks-render" : "side-effect";
    const fallsShort = ({ makes }: FieldEntry): boolean =>
      !(result instanceof Refusal) && makes.some((change) => !result.reached.has(change));
    const culprits = harm.flatMap(({ object, path, change }) => {
      const writes = (place: FieldRef): boolean => place.object.index === object.index && overlaps(place.path, path);
      const near = entries.filter(
        (entry) =>
          path.length > 0 &&
          entry.places.some(writes) &&
          (change === "removed" || change === "duplicated" || fallsShort(entry)),
      );
      return near.sort((a, b) => a.makes.length - b.makes.length).slice(0, 1);
    });
    for (const entry of entries.length === 1 ? entries : culprits) entry.reason = reason;
    if (entries.some((entry) => entry.reason)) return;
    const failedAlike = new Set(this.entries.flatMap(({ reason: known, makes }) => (known === reason ? makes : [])));
    const hints = [
      ({ makes }: FieldEntry) => makes.some((change) => failedAlike.has(change)),
      ({ makes }: FieldEntry) => makes.some(({ object }) => harm.some((each) => each.object.index === object.index)),
    ];
    const keysOf = ({ assignments }: FieldEntry): KnownKey[] =>
      assignments.flatMap(({ key }) => this.byName.get(keyName(key)) ?? []);
    for (const part of splitSuspects(entries, keysOf, result, hints)) {
      const trial = await this.render(part);
      if (trial.result instanceof Refusal || trial.harm.length > 0) await this.blame(part, trial);
    }
    if (entries.some((entry) => entry.reason)) return;
    const [leastUseful] = entries.toSorted((a, b) => a.makes.length - b.makes.length);
    if (leastUseful) leastUseful.reason = "overlap";
  }
}
