import { fieldId } from "../../helm/compare/field-ref.ts";
import { keyName } from "../../helm/values-file.ts";
import { removeWithParents } from "../../value/update.ts";
import { mappingAt } from "../../value/value.ts";
import type { PlannedKey } from "../plan/plan.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { helperInsertions } from "./helpers.ts";
import { templateInsertions } from "./insertions.ts";
import { isOwnMetadata, partialDescription } from "./key-names.ts";
import {
  type ChartKey,
  type Insertion,
  type KeyAssignment,
  keyId,
  type MissedMap,
  type PatchFailure,
} from "./model.ts";
import { fieldOf, keysWith, mapsOf, type NeededKey, ownerOf } from "./needed-keys.ts";
import {
  type FewerValues,
  isFailure,
  type ProofContext,
  type ProposalFailure,
  type ProvenPatch,
  tryProposal,
} from "./proposal.ts";
import type { TracedObjects } from "./traced-objects.ts";

/** Each try costs a render or two. */
const MAX_HELPER_TRIES = 6;

export interface PatchPassRequest {
  readonly proof: ProofContext;
  readonly draft: ProvenPatch;
  /** Of the draft's chart, with its values. */
  readonly traced: TracedObjects;
  /** Keys of the unpatched chart, with what they reach. A helper may make them needless. */
  readonly plannedKeys: readonly PlannedKey[];
  /** `key` is the one that was tried, if any was. */
  onFailure(maps: readonly MissedMap[], reason: PatchFailure, key?: ChartKey): void;
}

/** One pass over a chart, for keys whose maps are in different objects. All of a pass's edits count their offsets in the same chart. */
export class PatchPass {
  private insertions: Insertion[] = [];
  private fewerValues: FewerValues;
  private result: ProvenPatch;

  constructor(private readonly request: PatchPassRequest) {
    this.result = request.draft;
    this.fewerValues = { values: request.draft.values, lost: new Set() };
  }

  async run(needs: readonly NeededKey[]): Promise<{ draft: ProvenPatch; insertions: readonly Insertion[] }> {
    const { traced, onFailure } = this.request;
    const inTemplates: Insertion[] = [];
    for (const chosen of await this.chooseKeys(needs)) {
      const assignment = chosen.isCommon ? await this.spread(chosen) : chosen;
      const { insertions, blocked } = templateInsertions(traced, assignment, assignment.maps);
      inTemplates.push(...insertions);
      for (const { maps, reason } of blocked) onFailure(maps, reason);
    }
    await this.accept(inTemplates);
    return { draft: this.result, insertions: this.insertions };
  }

  /** Keeps the insertions, if they work together with the earlier ones. */
  private async attempt(
    added: readonly Insertion[],
    fewerValues = this.fewerValues,
  ): Promise<ProposalFailure | undefined> {
    const insertions = [...this.insertions, ...added];
    const assignments = [...new Map(insertions.map(({ assignment }) => [keyId(assignment.key), assignment])).values()];
    const result = await tryProposal(this.request.proof, this.request.draft, { insertions, assignments, fewerValues });
    if (isFailure(result)) return result;
    this.insertions = insertions;
    this.fewerValues = fewerValues;
    this.result = result;
    return undefined;
  }

  /** A key that the values do not set yet must change nothing: a schema may refuse it, or a template print its parent whole. */
  private async chooseKeys(needs: readonly NeededKey[]): Promise<KeyAssignment[]> {
    const { proof, draft, onFailure } = this.request;
    const isHarmless = async (assignments: readonly KeyAssignment[]) =>
      assignments.every(({ key }) => key.fullPaths.every((path) => mappingAt(draft.values, path))) ||
      !isFailure(await tryProposal(proof, draft, { insertions: [], assignments, fewerValues: this.fewerValues }));
    const choose = async (accepts: (assignment: KeyAssignment) => Promise<boolean>) => {
      const chosen = new Map<string, KeyAssignment>();
      for (const need of needs) {
        for (const key of need.keys) {
          const id = keyId(key);
          if (chosen.has(id) || !(await accepts({ ...need, key }))) continue;
          chosen.set(id, { ...need, key });
          break;
        }
      }
      return [...chosen.values()];
    };
    const first = await choose(async () => true);
    const chosen = (await isHarmless(first)) ? first : await choose((assignment) => isHarmless([assignment]));
    for (const { maps } of needs) {
      const isOfNeed = (assignment: KeyAssignment) => assignment.maps === maps;
      if (!chosen.some(isOfNeed)) onFailure(maps, first.some(isOfNeed) ? "key-has-effect" : "no-name");
    }
    return chosen;
  }

  /**
   * Puts a key for all objects into helpers, and gives its assignment with the maps that are left. A new one should be true
   * to its name, so it also takes over from the keys of single objects, unless those reach most. Then its comment says so.
   */
  private async spread(assignment: KeyAssignment): Promise<KeyAssignment> {
    const { proof, traced } = this.request;
    const field = fieldOf(assignment.maps[0]?.changes[0] as WantedChange);
    const isOfAssignment = (change: WantedChange) =>
      change.change.after !== undefined &&
      assignment.entries[String(change.path.at(-1))] === change.change.after &&
      fieldOf(change) === field &&
      ownerOf(traced.chart, change.object)?.folder === assignment.key.folder;
    const allMaps = mapsOf(proof.wanted.filter(isOfAssignment));
    const maps = await this.useHelpers(assignment, allMaps);
    const written = [...maps, ...this.insertions.flatMap((insertion) => insertion.maps)];
    const unwritten = allMaps.filter((map) => isOwnMetadata(map) && !written.includes(map));
    if (assignment.key.description === undefined || unwritten.length === 0) return { ...assignment, maps };

    const fewerValues = unwritten.length <= allMaps.length / 2 && this.withoutKeysOf(assignment, unwritten);
    if (fewerValues) {
      const left = allMaps.filter((map) => maps.includes(map) || this.loses(map, fewerValues));
      const { insertions, blocked } = templateInsertions(traced, assignment, left);
      if (blocked.length === 0 && !(await this.attempt(insertions, fewerValues))) return { ...assignment, maps: [] };
    }
    const partial = { ...assignment, maps, key: { ...assignment.key, description: partialDescription(field) } };
    this.insertions = this.insertions.map((each) =>
      each.assignment === assignment ? { ...each, assignment: partial } : each,
    );
    if (maps.length === 0) await this.attempt([]);
    return partial;
  }

  private loses({ changes }: MissedMap, { lost }: FewerValues): boolean {
    return changes.some((change) => lost.has(change) && !this.fewerValues.lost.has(change));
  }

  /** Edits the helpers that save edits in templates, or reach what those cannot. Gives the maps that are left. */
  private async useHelpers(assignment: KeyAssignment, allMaps: readonly MissedMap[]): Promise<MissedMap[]> {
    const { traced } = this.request;
    const costOf = (maps: readonly MissedMap[]) => {
      const { insertions, blocked } = templateInsertions(traced, assignment, maps);
      return { edits: insertions.length, blocked: blocked.flatMap((each) => each.maps).length };
    };

    const missedIds = new Set(assignment.maps.map(fieldId));
    let missed = allMaps.filter((map) => missedIds.has(fieldId(map)));
    let tries = 0;
    for (const insertion of helperInsertions(traced, assignment, allMaps).sort(
      (a, b) => b.maps.length - a.maps.length,
    )) {
      const overlaps = this.insertions.some(({ maps }) => maps.some((map) => insertion.maps.includes(map)));
      const fewerValues = overlaps ? undefined : this.withoutKeysOf(assignment, insertion.maps);
      if (!fewerValues) continue;
      const left = allMaps.filter(
        (map) => !insertion.maps.includes(map) && (missed.includes(map) || this.loses(map, fewerValues)),
      );
      const [before, after] = [costOf(missed), costOf(left)];
      if ((after.blocked - before.blocked || 1 + after.edits - before.edits) >= 0) continue;
      for (const alternative of insertion.alternatives) {
        if (tries++ >= MAX_HELPER_TRIES) return missed;
        if (await this.attempt([{ ...insertion, alternatives: [alternative] }], fewerValues)) continue;
        missed = left;
        break;
      }
    }
    return missed;
  }

  /** The values without the entries that a key would write a second time in these maps. Undefined if they cannot be taken out. */
  private withoutKeysOf(assignment: KeyAssignment, maps: readonly MissedMap[]): FewerValues | undefined {
    const { proof, draft, plannedKeys } = this.request;
    const written = new Set(maps.flatMap(({ changes }) => changes.map(fieldId)));
    const lost = new Set(this.fewerValues.lost);
    let { values } = this.fewerValues;
    for (const name of Object.keys(assignment.entries)) {
      for (const { key, reaches } of plannedKeys) {
        const own = new Set(reaches.filter(({ path }) => path.at(-1) === name).map(fieldId));
        if (![...own].some((id) => written.has(id))) continue;
        const path = keysWith(draft.values, name).find((each) => keyName(each) === key);
        const changes = proof.wanted.filter((change) => own.has(fieldId(change)));
        const isElsewhere = changes.some(
          ({ object }) => ownerOf(draft.chart, object)?.folder !== assignment.key.folder,
        );
        if (!path || isElsewhere || assignment.key.fullPaths.some((each) => keyName(each) === key)) return undefined;
        values = removeWithParents(values, [...path, name]);
        for (const change of changes) lost.add(change);
      }
    }
    return { values, lost };
  }

  /** All at once if that works. Otherwise the suspects are set apart, down to single insertions and their other alternatives. */
  private async accept(insertions: readonly Insertion[]): Promise<void> {
    const failure = insertions.length > 0 && (await this.attempt(insertions));
    if (!failure) return;
    const isSettled =
      insertions.length === 1 || insertions.every((insertion) => failure.ineffective.includes(insertion));
    if (isSettled) {
      const next = insertions.map((insertion) => ({ ...insertion, alternatives: insertion.alternatives.slice(1) }));
      for (const spent of next.filter(({ alternatives }) => alternatives.length === 0)) this.giveUp(spent, failure);
      return this.accept(next.filter(({ alternatives }) => alternatives.length > 0));
    }
    const suspects = insertions.filter((insertion) => failure.suspects.includes(insertion));
    const second =
      suspects.length > 0 && suspects.length < insertions.length ? suspects : insertions.slice(insertions.length >> 1);
    await this.accept(insertions.filter((insertion) => !second.includes(insertion)));
    await this.accept(second);
  }

  /** Where a value is to blame, the next pass tries the key again without it. */
  private giveUp({ maps, assignment }: Insertion, { reason, altered = [] }: ProposalFailure): void {
    const blamed = maps.map((map) => ({ ...map, changes: map.changes.filter((change) => altered.includes(change)) }));
    if (blamed.some(({ changes }) => changes.length > 0)) this.request.onFailure(blamed, reason);
    else this.request.onFailure(maps, altered.length > 0 ? "ineffective" : reason, assignment.key);
  }
}
