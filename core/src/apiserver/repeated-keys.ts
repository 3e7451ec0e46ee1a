/**
 * What kubectl and Helm 3 make of a list whose items do not each have a key of their own. Their patch names an item by
 * its first key alone, so everything that it says of such items reaches the first of them.
 * The steps follow kubernetes/apimachinery: pkg/util/strategicpatch.
 */
import { type MergeSchema, mergeSchemaOf } from "../patch/merge-schema.ts";
import { groupBy } from "../value/maps.ts";
import type { Path } from "../value/path.ts";
import { child, equal, isList, isMapping, type List, listAt, type Mapping, type Value } from "../value/value.ts";
import { previouslySent } from "./apply.ts";
import { mapEntries } from "./map-values.ts";
import { normalForm } from "./normal-form.ts";
import { podMetadataUpdate } from "./pod-metadata-update.ts";
import { POD_TEMPLATE } from "./pod-template.ts";
import type { Submission } from "./submission.ts";
import { mergeThreeWay } from "./three-way-merge.ts";

interface Sides<T> {
  readonly sent: T;
  readonly previous: T;
  readonly live: T;
}

interface KeyedList extends Sides<List> {
  readonly path: Path;
  readonly keys: readonly [string, ...string[]];
}

/** Why no patch can be made or applied, or else the list that the server gets. */
export type PatchResult = "no-key" | "order" | List;

export interface PatchedList {
  readonly path: Path;
  /** The fields that tell the items apart. The patch knows only the first. */
  readonly keys: readonly [string, ...string[]];
  /** One, or for a long list those that are possible. */
  readonly results: readonly PatchResult[];
}

/** Go sorts a list up to this length by insertion, which reverses equal items here. In a longer one, their order is open. */
const SORTED_BY_INSERTION = 12;

const isEmpty = (mapping: Mapping): boolean => Object.keys(mapping).length === 0;

function isIrregular(list: List, key: string): boolean {
  return list.some((item) => !child(item, key)) || new Set(list.map((item) => child(item, key))).size < list.length;
}

function irregularLists(
  { sent, previous, live }: Sides<Value | undefined>,
  shape: MergeSchema,
  path: Path,
): KeyedList[] {
  if (!shape.builtIn) return [];
  if (isMapping(sent) && isMapping(live)) {
    return Object.keys(sent).flatMap((field) => {
      const value = sent[field];
      if (typeof value !== "object") return [];
      const sides = { sent: value, previous: child(previous, field), live: live[field] };
      return irregularLists(sides, shape.field(field), [...path, field]);
    });
  }
  const [key, ...others] = shape.keys?.map(({ name }) => name) ?? [];
  if (key === undefined || !isList(sent) || !isList(live) || live.length === 0) return [];
  const lists = { sent, previous: listAt(previous, []), live };
  if (Object.values(lists).some((list) => isIrregular(list, key))) return [{ ...lists, path, keys: [key, ...others] }];
  return sent.flatMap((item, index) => {
    const twinIn = (list: List) => list.find((other) => child(other, key) === child(item, key));
    return irregularLists({ sent: item, previous: twinIn(lists.previous), live: twinIn(live) }, shape, [
      ...path,
      index,
    ]);
  });
}

/** The part of a patch that sets what differs from the live item. */
function changedIn(sent: Mapping, live: Value | undefined): Mapping {
  return mapEntries(sent, (value, field) => {
    const old = child(live, field);
    if (!isMapping(value) || !isMapping(old)) return equal(value, old) ? undefined : value;
    const inner = changedIn(value, old);
    return isEmpty(inner) ? undefined : inner;
  });
}

/** The part that sets to null what the manifest has dropped. */
function droppedFrom(previous: Mapping, sent: Value | undefined): Mapping {
  return mapEntries(previous, (value, field) => {
    const own = child(sent, field);
    const inner = isMapping(value) && isMapping(own) ? droppedFrom(value, own) : {};
    return own === undefined ? null : isEmpty(inner) ? undefined : inner;
  });
}

/** A patch lists its items key by key, and the server looks for them in that order in the manifest's list. */
function fitsOrder(patchKeys: List, manifestKeys: List): boolean {
  let at = 0;
  for (const key of manifestKeys) if (key === patchKeys[at]) at++;
  return at >= patchKeys.length;
}

function patched(lists: KeyedList, isReversed: boolean): PatchResult {
  const keyOf = (item: Value): Value => child(item, lists.keys[0]) ?? null;
  // The server stores no empty key, so the next apply finds none.
  if (lists.sent.some((item) => child(item, lists.keys[0]) === undefined) || !lists.live.every(keyOf)) return "no-key";
  const byKey = (list: List) => groupBy((isReversed ? [...list].reverse() : list).filter(isMapping), keyOf);
  const [sent, previous, live] = [byKey(lists.sent), byKey(lists.previous), byKey(lists.live)];
  const order = lists.sent.map(keyOf);
  const steps = [...new Set(order)].map((key) => {
    const [own = [], old = [], held = []] = [sent, previous, live].map((side): Mapping[] | undefined => side.get(key));
    const nulls = old.slice(0, own.length).map((item, at) => droppedFrom(item, own[at]));
    const changes = own.map((item, at) => changedIn(item, held[at]));
    const isFilled = (patch: Mapping): boolean => !isEmpty(patch);
    return {
      key,
      nulls: nulls.filter(isFilled),
      changes: changes.filter(isFilled),
      isDeleted: old.length > own.length,
    };
  });
  const fits = (part: "nulls" | "changes"): boolean =>
    fitsOrder(
      steps.flatMap((step) => step[part].map(() => step.key)),
      order,
    );
  if (!fits("changes") || !fits("nulls")) return "order";

  return steps.flatMap(({ key, nulls, changes, isDeleted }) => {
    // One item fewer deletes all of that key, and the changes go with the deletion unless there are nulls to join.
    if (isDeleted && nulls.length === 0) return [];
    const [first, ...rest] = isDeleted ? [] : lists.live.filter((item) => keyOf(item) === key);
    // The changes join the first item of nulls.
    const merged = [...nulls.slice(0, 1), ...changes, ...nulls.slice(1)].reduce(
      (item, patch) =>
        mergeThreeWay({ sent: patch, previous: undefined, live: item }, { shape: undefined, clientSide: true }),
      isMapping(first) ? first : { [lists.keys[0]]: key },
    );
    return [merged, ...rest];
  });
}

/** Of the lists that merge, only these may have an item with no key, which fails even if the list does not change. */
function hasUnnamedSecret(object: Mapping, kindId: string): boolean {
  const template = POD_TEMPLATE.get(kindId);
  const secrets = listAt(object, template ? [...template, "spec", "imagePullSecrets"] : ["secrets"]);
  return secrets.some((secret) => !child(secret, "name"));
}

/** The lists of a built-in object that a three-way patch does not merge item by item. */
export function patchedLists(submission: Submission): readonly PatchedList[] {
  const { value, kindId, deployed, method, updatesItself, cluster } = submission;
  if (!deployed || method === "server-side" || (updatesItself && value === deployed)) return [];
  const keepsLists = podMetadataUpdate(submission) || equal(value.spec, deployed.spec);
  if (keepsLists && !hasUnnamedSecret(value, kindId) && !hasUnnamedSecret(deployed, kindId)) return [];
  const shape = mergeSchemaOf(submission, cluster.catalogFor(submission));
  const listsAgainst = (live: Mapping) =>
    irregularLists({ sent: value, previous: previouslySent(submission), live }, shape, []);
  // Few objects have such a list, and only those need their defaults.
  if (listsAgainst(deployed).length === 0) return [];
  return listsAgainst(normalForm(deployed)).map((lists) => {
    const isLong = Math.max(lists.sent.length, lists.previous.length, lists.live.length) > SORTED_BY_INSERTION;
    const results = (isLong ? [true, false] : [true]).map((isReversed) => patched(lists, isReversed));
    return { path: lists.path, keys: lists.keys, results };
  });
}
