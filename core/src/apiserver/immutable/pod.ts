import type { Path } from "../../value/path.ts";
import { removeAt } from "../../value/update.ts";
import { child, equal, listAt, mappingAt, type Value, valueAt } from "../../value/value.ts";
import { APP_ARMOR_PREFIX, MIRROR } from "../metadata/pod-annotations.ts";
import { allowing, ignoringEmpty, immutableAt, keysAt, type ObjectUpdate, type UpdateError } from "./update.ts";

type AllowedChange = (before: Value | undefined, after: Value | undefined) => boolean;

const items = (list: Value | undefined): readonly Value[] => listAt(list, []);
const contains = (all: readonly Value[], some: readonly Value[]): boolean =>
  some.every((item) => all.some((other) => equal(item, other)));
const timeless = (tolerations: Value | undefined): Value[] =>
  items(tolerations).map((item) => removeAt(item, ["tolerationSeconds"]));

/** Fields of a pod's spec that may move one way. */
const ONE_WAY: Readonly<Record<string, AllowedChange>> = {
  activeDeadlineSeconds: (before, after) => before === undefined || Number(after) <= Number(before),
  terminationGracePeriodSeconds: (before, after) => Number(before) < 0 && after === 1,
  tolerations: (before, after) => contains(timeless(after), timeless(before)),
  schedulingGates: (before, after) => contains(items(before), items(after)),
};

const onlyAddsEntries: AllowedChange = (before, after) =>
  Object.entries(mappingAt(before, []) ?? {}).every(([key, value]) => child(after, key) === value);

const onlyNarrowsTerms: AllowedChange = (before, after) => {
  const path = ["requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];
  const [old, terms] = [listAt(before, path), listAt(after, path)];
  const keeps = (term: Value, index: number): boolean =>
    ["matchExpressions", "matchFields"].every((list) =>
      listAt(term, [list]).every((item, at) => equal(item, valueAt(terms, [index, list, at]))),
    );
  return old.length === 0 || (old.length === terms.length && old.every(keeps));
};

function mutablePaths({ before, after }: ObjectUpdate): Path[] {
  const allowances: [Path, AllowedChange][] = Object.entries(ONE_WAY).map(([field, test]) => [["spec", field], test]);
  if (listAt(before, ["spec", "schedulingGates"]).length > 0) {
    allowances.push(
      [["spec", "nodeSelector"], onlyAddsEntries],
      [["spec", "affinity", "nodeAffinity"], onlyNarrowsTerms],
    );
  }
  const images = ["containers", "initContainers"].flatMap((list) =>
    listAt(before, ["spec", list]).flatMap((_, index) =>
      valueAt(after, ["spec", list, index]) ? [["spec", list, index, "image"]] : [],
    ),
  );
  const allowed = allowances.filter(([path, test]) => test(valueAt(before, path), valueAt(after, path)));
  return [...images, ...allowed.map(([path]) => path)];
}

export function* podRule(update: ObjectUpdate): Iterable<UpdateError> {
  const allowed = allowing(update, mutablePaths(update));
  const isGated = listAt(update.before, ["spec", "schedulingGates"]).length > 0;
  const rest = isGated ? ignoringEmpty(allowed, ["spec", "affinity"]) : allowed;
  const reason = "A Pod that exists takes only new images, further tolerations, a shorter deadline and fewer gates.";
  for (const field of keysAt(rest, ["spec"])) yield* immutableAt(rest, ["spec", field], reason);

  for (const key of keysAt(update, ["metadata", "annotations"])) {
    if (key !== MIRROR && !key.startsWith(APP_ARMOR_PREFIX)) continue;
    yield* immutableAt(update, ["metadata", "annotations", key], "On a Pod, it cannot be added, changed or removed.");
  }
}
