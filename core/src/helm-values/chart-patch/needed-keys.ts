import { type Chart, chartFileAt } from "../../helm/chart/chart.ts";
import { namesInSchemas } from "../../helm/chart/schema-parts.ts";
import { ownValuesOf } from "../../helm/chart/subcharts.ts";
import { fieldId, mapOf } from "../../helm/compare/field-ref.ts";
import { keyName } from "../../helm/values-file.ts";
import { sourceInChart, subchartPath } from "../../manifest/helm-source.ts";
import type { Manifest } from "../../manifest/model.ts";
import { groupBy } from "../../value/maps.ts";
import { equal, isMapping, type Mapping, valueAt } from "../../value/value.ts";
import type { PlannedKey } from "../plan/plan.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { declareInValues } from "./declare-key.ts";
import { mentionOf } from "./key-expressions.ts";
import {
  CRD,
  commonNames,
  componentOf,
  isCommonName,
  isOwnMetadata,
  type KeyNames,
  namesFor,
  sectionOf,
  targetKindOf,
  WORKLOADS,
} from "./key-names.ts";
import { type ChartKey, type Field, type KeyAssignment, keyId, type MissedMap } from "./model.ts";

/** Maps that one key can fill, with the keys that would do, from the best. */
export interface NeededKey extends Omit<KeyAssignment, "key"> {
  /** That of the chart or subchart. */
  readonly folder: string;
  readonly keys: readonly ChartKey[];
}

export interface KeyContext {
  readonly chart: Chart;
  readonly objects: readonly Manifest[];
  readonly wanted: readonly WantedChange[];
  /** The values that make changes already. */
  readonly values: Mapping;
  /** Values that the chart is known to be used with. A key that one of them sets cannot go to more places unnoticed. */
  readonly inUse: readonly Mapping[];
  readonly plannedKeys: readonly PlannedKey[];
  /** The `keyId` of each key with which an edit has failed. */
  readonly failedKeys: ReadonlySet<string>;
}

export function ownerOf(chart: Chart, { source }: Manifest): { chart: Chart; folder: string | undefined } | undefined {
  const found = chartFileAt(chart, source ?? "");
  return found && { chart: found.owner, folder: found.pathInTopChart?.slice(0, -found.path.length) };
}

export const fieldOf = ({ path }: WantedChange): Field =>
  /annotations$/i.test(String(path.at(-2))) ? "annotations" : "labels";
const entryOf = ({ path, change }: WantedChange) => [String(path.at(-1)), change.after ?? null] as const;
const entryId = (change: WantedChange): string => JSON.stringify([fieldOf(change), ...entryOf(change)]);

export function mapsOf(changes: readonly WantedChange[]): MissedMap[] {
  return [...groupBy(changes, (change) => fieldId(mapOf(change))).values()].map((inMap) => {
    const { object, path } = inMap[0];
    return { object, path: path.slice(0, -1), changes: inMap };
  });
}

/** The paths of the mappings that hold an entry. */
export function keysWith(values: Mapping, name: string, path: string[] = []): string[][] {
  return Object.entries(values).flatMap(([key, inner]) => {
    if (isMapping(inner)) return keysWith(inner, name, [...path, key]);
    return key === name ? [path] : [];
  });
}

/** Entries that are missed in the very same maps of one chart share a key. */
export function findNeededKeys(keyContext: KeyContext, missed: readonly WantedChange[]): NeededKey[] {
  const folderOf = (object: Manifest) => ownerOf(keyContext.chart, object)?.folder;
  const byEntry = [...groupBy(missed, (change) => `${folderOf(change.object)} ${entryId(change)}`).values()];
  const byMaps = groupBy(byEntry, (changes) =>
    changes
      .map((change) => fieldId(mapOf(change)))
      .sort()
      .join("\n"),
  );
  return [...byMaps.values()].flatMap((entries) => {
    const changes = entries.flat();
    const folder = folderOf((changes[0] as WantedChange).object) ?? "";
    const objects = keyContext.objects.filter((object) => folderOf(object) === folder);
    return new ChartKeyFinder({ ...keyContext, objects }, folder, changes).find();
  });
}

class ChartKeyFinder {
  private readonly field: Field;
  private readonly entries: Mapping;
  private readonly owner: Chart;
  /** The chart's maps that are to have these entries, whether values reach them or not. */
  private readonly wantedMaps: MissedMap[];

  constructor(
    private readonly keyContext: KeyContext,
    private readonly folder: string,
    private readonly missed: readonly WantedChange[],
  ) {
    const first = missed[0] as WantedChange;
    const objects = new Set(keyContext.objects);
    this.field = fieldOf(first);
    this.entries = Object.fromEntries(missed.map(entryOf));
    this.owner = ownerOf(keyContext.chart, first.object)?.chart ?? keyContext.chart;
    this.wantedMaps = mapsOf(
      keyContext.wanted.filter((change) => objects.has(change.object) && entryId(change) === entryId(first)),
    );
  }

  find(): NeededKey[] {
    const maps = mapsOf(this.missed);
    const marked = new Set(this.wantedMaps.filter(isOwnMetadata).map(({ object }) => object));
    const isForAll =
      new Set([...marked].map(({ kind }) => kind)).size > 1 &&
      this.keyContext.objects.every((object) => marked.has(object) || object.kind === CRD);
    const needs = isForAll ? [this.commonKey(maps)] : this.keysByKind(maps);
    const isUntried = (key: ChartKey) => !this.keyContext.failedKeys.has(keyId(key));
    return needs.map((need) => ({ ...need, keys: need.keys.filter(isUntried) }));
  }

  /** Pods and CRDs often have keys of their own, so they get one if nothing else is missed. */
  private commonKey(maps: readonly MissedMap[]): NeededKey {
    const { values } = ownValuesOf(this.owner);
    const targetKinds = new Set(maps.map(targetKindOf));
    const apart = targetKinds.size === 1 ? ["Pod", CRD].find((targetKind) => targetKinds.has(targetKind)) : undefined;
    const names = apart ? namesFor(this.field, apart, [], values) : commonNames(this.field, values);
    const isCommon = ({ path, fullPaths }: ChartKey) => {
      const planned = this.keyContext.plannedKeys.find(({ key }) => key === keyName(fullPaths[0] ?? []));
      return isCommonName(path, new Set(planned?.reaches.map(({ object }) => object.kind)).size);
    };
    const keys = [...this.existingKeys(maps).filter(isCommon), ...this.keysFor(maps, names)];
    return { folder: this.folder, entries: this.entries, maps, keys, isCommon: !apart };
  }

  /** One key for each kind, or else for each of its templates. */
  private keysByKind(maps: readonly MissedMap[]): NeededKey[] {
    const { values } = ownValuesOf(this.owner);
    const whole = new Set(
      [...new Set(maps.map(targetKindOf))].filter((targetKind) => this.isMissedByAll(targetKind, maps)),
    );
    const groups = groupBy(maps, (map) =>
      whole.has(targetKindOf(map)) ? targetKindOf(map) : `${targetKindOf(map)} ${map.object.source}`,
    );
    return [...groups.values()].map((group) => {
      const first = group[0];
      const targetKind = targetKindOf(first);
      const component = componentOf(first.object, this.owner.metadata.name);
      // The only object of its kind may have siblings that are switched off, so a section of its own is the better place.
      const hasSection = group.length === 1 && targetKind !== CRD && sectionOf(component, values).length > 0;
      const names = namesFor(this.field, targetKind, whole.has(targetKind) && !hasSection ? [] : component, values);
      const keys = this.keysFor(group, names);
      return { folder: this.folder, entries: this.entries, maps: group, keys, isCommon: false };
    });
  }

  /** A key for a whole kind is right only if every object of that kind is to have the entries, and none has them yet. */
  private isMissedByAll(targetKind: string, maps: readonly MissedMap[]): boolean {
    const ofKind = (all: readonly MissedMap[]) => all.filter((map) => targetKindOf(map) === targetKind);
    const missed = new Set(ofKind(maps).map(({ object }) => object));
    const kinds = targetKind === "Pod" ? WORKLOADS : [targetKind];
    return (
      ofKind(this.wantedMaps).length === ofKind(maps).length &&
      this.keyContext.objects.every((object) => missed.has(object) || !kinds.includes(object.kind))
    );
  }

  private keyAt(maps: readonly MissedMap[], path: readonly string[]): ChartKey {
    const scopes = new Map(
      maps.map(({ object }) => subchartPath(sourceInChart(object))).map((scope) => [scope.join("/"), scope]),
    );
    const fullPaths = path[0] === "global" ? [path] : [...scopes.values()].map((scope) => [...scope, ...path]);
    return { folder: this.folder, path, fullPaths };
  }

  private isInUse({ fullPaths }: ChartKey): boolean {
    const isSet = (used: Mapping) => fullPaths.some((path) => Object.keys(valueAt(used, path) ?? {}).length > 0);
    return this.keyContext.inUse.some(isSet);
  }

  /** Keys of the chart that the values fill with just these entries already. */
  private existingKeys(maps: readonly MissedMap[]): ChartKey[] {
    const { values } = this.keyContext;
    const depth = subchartPath(sourceInChart((maps[0] as MissedMap).object)).length;
    const [name = ""] = Object.keys(this.entries);
    return keysWith(values, name)
      .map((path) => this.keyAt(maps, path[0] === "global" ? path : path.slice(depth)))
      .filter(({ path }) => path.length === 1 || isMapping(valueAt(ownValuesOf(this.owner).values, path.slice(0, -1))))
      .filter((key) => key.fullPaths.every((path) => equal(valueAt(values, path), this.entries)) && !this.isInUse(key));
  }

  /** Those of the names that the values fill already, then those that no template reads, whether declared or not. */
  private keysFor(maps: readonly MissedMap[], { paths, description }: KeyNames): ChartKey[] {
    const { text, values } = ownValuesOf(this.owner);
    const { inUse, values: planned } = this.keyContext;
    const templates = [...this.owner.templates.values()];
    const unread = paths.flatMap((path): ChartKey | [] => {
      const key = this.keyAt(maps, path);
      const isSetIn = (used: Mapping) => key.fullPaths.some((each) => valueAt(used, each) !== undefined);
      const mention = mentionOf(path);
      if (isSetIn(planned) || templates.some(({ source }) => mention.test(source))) return [];
      if (valueAt(values, path) !== undefined) return equal(valueAt(values, path), {}) && !this.isInUse(key) ? key : [];
      const isInSchema =
        path.length === 1 && namesInSchemas(this.owner, []).includes(path.join()) && !text.includes(`${path[0]}:`);
      const isFree = !isInSchema && !inUse.some(isSetIn) && declareInValues(text, path, description) !== undefined;
      return isFree ? { ...key, description } : [];
    });
    return [
      ...this.existingKeys(maps).filter((key) => paths.some((path) => path.join() === key.path.join())),
      ...unread,
    ];
  }
}
