import { type Chart, chartFileAt } from "../../helm/chart/chart.ts";
import type { TemplatePosition } from "../../helm/chart/error.ts";
import { withGlobalAtTop } from "../../helm/chart/subcharts.ts";
import type { ChartRender } from "../../helm/render/types.ts";
import { hasRoomFor } from "../../helm/usage/named-keys.ts";
import { findUsage } from "../../helm/usage/usage.ts";
import { keyName, mergeValues, type ValuesKey } from "../../helm/values-file.ts";
import { getOrCreate } from "../../value/maps.ts";
import { setAt } from "../../value/update.ts";
import { isMapping, listAt, type Mapping, pathsIn, type Value, valueAt } from "../../value/value.ts";
import { createReadTest } from "../profile/candidates.ts";
import { outermostList } from "../profile/write-entries.ts";

/** A key that this release may read. */
export interface KnownKey {
  readonly key: ValuesKey;
  readonly current: Value | undefined;
  /** Of its name, and of that with its parent's before it. */
  readonly stems: readonly string[];
  /** The stems of the fields under which a template prints it. */
  readonly printedIn: Set<string>;
  readonly readAt: TemplatePosition[];
  /** Whether a template loops over it, merges it or serializes it. */
  isCollection?: true;
  /** The templates' text around each read, which is mostly what the key switches on or fills in. */
  readonly passages: () => string[];
}

export const LINES_AFTER_READ = 8;
const LINES_BEFORE_READ = 2;

export interface Assignment {
  readonly key: ValuesKey;
  readonly value: Value;
}

/** The keys in the values, in the templates and in the trace, less those that the trace rules out. */
export function knownKeys(chart: Chart, values: Mapping, render: ChartRender | undefined): KnownKey[] {
  const reads = render?.trace?.reads.map((read) => ({ ...read, path: withGlobalAtTop(chart, read.path) }));
  const templates = render && new Set(render.documents.map(({ source }) => source));
  const { uses } = findUsage({ chart, values, reads: reads ?? [], templates });
  const known = new Map<string, KnownKey>();
  const files = new Map<string, string[]>();
  const passageAt = ({ file, line }: TemplatePosition): string =>
    getOrCreate(files, file, () => new TextDecoder().decode(chartFileAt(chart, file)?.bytes).split("\n"))
      .slice(Math.max(0, line - 1 - LINES_BEFORE_READ), line + LINES_AFTER_READ)
      .join("\n");
  const add = (path: ValuesKey): KnownKey => {
    const key = withGlobalAtTop(chart, path);
    const readAt: TemplatePosition[] = [];
    return getOrCreate(known, keyName(key), () => ({
      key,
      current: valueAt(values, key) ?? valueAt(values, path),
      stems: [1, 2].map((count) => stemOf(key.slice(-count).join(""))),
      printedIn: new Set(),
      readAt,
      passages: () => readAt.map(passageAt),
    }));
  };
  for (const key of pathsIn(values)) add(key);
  for (const { key, use } of uses) {
    const used = add(key);
    if (use === "mapping") used.isCollection = true;
    if (/^under (?!spec$|template$|containers$)/.test(use)) used.printedIn.add(stemOf(use.slice("under ".length)));
  }
  for (const { path, positions } of reads ?? []) add(path).readAt.push(...positions);
  const wasRead = reads ? createReadTest(reads, values) : () => true;
  return [...known.values()].filter(({ key }) => key.length > 0 && wasRead(key) && hasRoomFor(key, values));
}

/** A name without its letter case, its separators and the endings in which charts differ. */
export function stemOf(name: string): string {
  const letters = name.toLowerCase().replace(/[^a-z\d]/g, "");
  return letters.replace(/(?<=...)(ironment)?(var(iable)?s|s?(list|map|raw|tpl)|names?|count|override|s)?$/, "");
}

/** `extraEnvVars` is named for `env`, and `pullSecrets` for `imagePullSecrets`. */
export function isNamedFor({ stems }: Pick<KnownKey, "stems">, field: string): boolean {
  return stems.some((stem) => stem.endsWith(field) || (field.endsWith(stem) && stem.length * 3 >= field.length * 2));
}

export function isBlank(value: Value | undefined): boolean {
  return value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}

/** `base` with these keys set. Helm replaces a list as a whole, so one that holds a key is repeated from `current`. */
export function assign(base: Mapping, assignments: readonly Assignment[], current: Mapping): Mapping {
  return assignments.reduce((values, { key, value }) => {
    const list = outermostList({ key });
    const all = list && valueAt(values, list) === undefined ? setAt(values, list, listAt(current, list)) : values;
    const present = valueAt(all, key);
    return setAt(all, key, isMapping(present) && isMapping(value) ? mergeValues(present, value) : value);
  }, base);
}
