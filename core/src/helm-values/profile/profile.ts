import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { Refusal } from "../../limits.ts";
import type { ChartIdentity } from "../../manifest/detect-release.ts";
import { formatPath, type Path } from "../../value/path.ts";
import type { ItemFormat } from "./write-entries.ts";

export const PROFILE_VERSION = 1;

/** Stands for the release name in the name of a profile's object. */
export const RELEASE_PLACEHOLDER = "{release}";

/** Which values key reaches which map, for one version of a chart under one set of values. */
export interface ChartProfile {
  readonly version: typeof PROFILE_VERSION;
  readonly chart: ChartIdentity;
  readonly subcharts: readonly ChartIdentity[];
  /** What the chart's templates rendered. `source` is Helm's `# Source:` path, without the chart's name. */
  readonly objects: readonly { readonly source: string; readonly kind: string; readonly name: string }[];
  /** The labels and annotations that the render had where some key reaches. Any other comes from the values of its user. */
  readonly entries?: readonly string[];
  readonly keys: readonly ProfileKey[];
}

export interface ProfileKey {
  readonly key: readonly string[];
  readonly targets: readonly ProfileTarget[];
  /** Entries that the key had when it was probed, from the chart or from the user's values. */
  readonly holds?: readonly string[];
  /** Those of them that `null` removes. */
  readonly removable?: readonly string[];
  /** Entries that a template reads by name, for a selector perhaps. */
  readonly singledOut?: readonly string[];
  /** Keys that share a map with this one, and lose to it without leaving a duplicate. */
  readonly overrides?: readonly (readonly string[])[];
  /** Those of them that have no effect at all where this one is set. */
  readonly replaces?: readonly (readonly string[])[];
  /** How often the chart passes a value through `tpl`, if it does. */
  readonly tpl?: number | "mixed";
  /** Whether the chart prints values bare, so that `"true"` stops being text. */
  readonly unquoted?: true | "mixed";
  /** It takes YAML text, and has this by default. `true` stands for the user's own text, which a profile leaves out. */
  readonly text?: string | true;
  /** A second entry under this key breaks the render. */
  readonly oneEntry?: true;
  /** Setting the key also changes something else. */
  readonly sideEffect?: true;
}

/** What was learned from the chart itself. Unlike a profile's, its keys may be lists or lie in one. */
export interface LearnedChart extends Omit<ChartProfile, "keys"> {
  readonly keys: readonly LearnedKey[];
}

export interface LearnedKey extends Omit<ProfileKey, "key" | "overrides" | "replaces"> {
  readonly key: Path;
  readonly overrides?: readonly Path[];
  readonly replaces?: readonly Path[];
  readonly items?: ItemFormat;
}

export interface ProfileTarget {
  /** The map in which the key's entries land. */
  readonly path: Path;
  /** For a manifest that a ConfigMap holds as text: the data key, and its position among that key's manifests. */
  readonly embedded?: { readonly key: string; readonly position: number };
  /** Positions in the profile's `objects`. */
  readonly objects: readonly number[];
  /** The entries land here only while some other key is set. */
  readonly conditional?: true;
}

const position = z.int().check(z.nonnegative());
const valuesKey = z.array(z.string()).check(z.minLength(1));
const flag = z.literal(true);
const chart = z.object({ name: z.string().check(z.minLength(1)), version: z.nullable(z.string()) });

const target = z.object({
  path: z.array(z.union([z.string(), position])),
  embedded: z.optional(z.object({ key: z.string(), position })),
  objects: z.array(position),
  conditional: z.optional(flag),
});

const key = z.object({
  key: valuesKey,
  targets: z.array(target),
  holds: z.optional(z.array(z.string())),
  removable: z.optional(z.array(z.string())),
  singledOut: z.optional(z.array(z.string())),
  overrides: z.optional(z.array(valuesKey)),
  replaces: z.optional(z.array(valuesKey)),
  tpl: z.optional(z.union([z.int().check(z.gte(1), z.lte(2)), z.literal("mixed")])),
  unquoted: z.optional(z.union([flag, z.literal("mixed")])),
  text: z.optional(z.union([z.string(), flag])),
  oneEntry: z.optional(flag),
  sideEffect: z.optional(flag),
});

const profile: z.ZodMiniType<ChartProfile> = z.object({
  version: z.literal(PROFILE_VERSION),
  chart,
  subcharts: z.array(chart),
  objects: z.array(z.object({ source: z.string(), kind: z.string(), name: z.string() })),
  entries: z.optional(z.array(z.string())),
  keys: z.array(key),
});

/** Reads what `kubestamp learn` printed. Unknown members are ignored. Throws a `Refusal` that names the cause. */
export function readProfile(text: string): ChartProfile {
  const parsed = profile.safeParse(parseJson(text), { error: english().localeError });
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const path = formatPath(issue?.path.filter((step) => typeof step !== "symbol") ?? []);
    throw damaged(path, issue?.message ?? "");
  }
  const { objects, keys } = parsed.data;
  for (const [index, { targets }] of keys.entries()) {
    const extra = targets.flatMap((target) => target.objects).find((object) => object >= objects.length);
    if (extra !== undefined) throw damaged(`keys[${index}].targets`, `There is no object ${extra}`);
  }
  return parsed.data;
}

function parseJson(text: string): unknown {
  let data: unknown;
  try {
    data = JSON.parse(text.trim());
  } catch {
    // The parser's message quotes the text, which may be a Secret given by mistake.
    throw new Refusal("This is not a chart profile: it is not JSON, or is cut short. Make one with `kubestamp learn`.");
  }
  if (typeof data !== "object" || data === null || !("version" in data) || !("chart" in data)) {
    throw new Refusal("This is not a chart profile: it has no `version` and `chart`. Make one with `kubestamp learn`.");
  }
  if (typeof data.version === "number" && data.version > PROFILE_VERSION) {
    throw new Refusal(`This chart profile has format version ${data.version}. Update kubestamp to read it.`);
  }
  return data;
}

function damaged(path: string, cause: string): Refusal {
  return new Refusal(`This chart profile is damaged at \`${path}\`. ${cause}.`);
}

/** JSON with one line per object and per key, so that two profiles can be compared by eye. */
export function formatProfile(profile: ChartProfile): string {
  return formatJsonRows(profile);
}

export function formatJsonRows(data: object): string {
  const members = Object.entries(data).map(([name, value]) => {
    const rows = Array.isArray(value) ? value.map((row) => `    ${JSON.stringify(row)}`) : [];
    return `  "${name}": ${rows.length > 0 ? `[\n${rows.join(",\n")}\n  ]` : JSON.stringify(value)}`;
  });
  return `{\n${members.join(",\n")}\n}\n`;
}
