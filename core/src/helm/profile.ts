import { z } from "zod";
import { Refusal } from "../limits.ts";
import { formatPath, type Path } from "../value/path.ts";
import type { ChartIdentity } from "./plan.ts";

export const PROFILE_VERSION = 1;

/** Stands for the release name in the name of a profile's object. */
export const RELEASE_PLACEHOLDER = "{release}";

/** Which values key reaches which map, for one version of a chart under one set of values. */
export interface ChartProfile {
  readonly version: typeof PROFILE_VERSION;
  readonly chart: ChartIdentity;
  readonly subcharts: readonly ChartIdentity[];
  /** What the chart's templates rendered. `source` is Helm's `# Source:` path, less the chart's name. */
  readonly objects: readonly { readonly source: string; readonly kind: string; readonly name: string }[];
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

const position = z.int().nonnegative();
const valuesKey = z.array(z.string()).min(1);
const flag = z.literal(true);
const chart = z.object({ name: z.string().min(1), version: z.string().nullable() });

const target = z.object({
  path: z.array(z.union([z.string(), position])),
  embedded: z.object({ key: z.string(), position }).optional(),
  objects: z.array(position),
  conditional: flag.optional(),
});

const key = z.object({
  key: valuesKey,
  targets: z.array(target),
  holds: z.array(z.string()).optional(),
  removable: z.array(z.string()).optional(),
  singledOut: z.array(z.string()).optional(),
  overrides: z.array(valuesKey).optional(),
  replaces: z.array(valuesKey).optional(),
  tpl: z.union([z.int().min(1).max(2), z.literal("mixed")]).optional(),
  unquoted: z.union([flag, z.literal("mixed")]).optional(),
  text: z.union([z.string(), flag]).optional(),
  oneEntry: flag.optional(),
  sideEffect: flag.optional(),
});

const profile: z.ZodType<ChartProfile> = z.object({
  version: z.literal(PROFILE_VERSION),
  chart,
  subcharts: z.array(chart),
  objects: z.array(z.object({ source: z.string(), kind: z.string(), name: z.string() })),
  keys: z.array(key),
});

/** Reads what `kubestamp learn` printed. Unknown members are ignored. Throws a `Refusal` that names the fault. */
export function readProfile(text: string): ChartProfile {
  const parsed = profile.safeParse(parseJson(text), { jitless: true });
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const path = formatPath(issue?.path.filter((step) => typeof step !== "symbol") ?? []);
    throw damaged(path, issue?.message ?? "");
  }
  const { objects, keys } = parsed.data;
  for (const [index, { targets }] of keys.entries()) {
    const stray = targets.flatMap((target) => target.objects).find((object) => object >= objects.length);
    if (stray !== undefined) throw damaged(`keys[${index}].targets`, `There is no object ${stray}`);
  }
  return parsed.data;
}

function parseJson(text: string): unknown {
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\uFEFF/, ""));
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
