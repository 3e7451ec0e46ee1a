import { z } from "zod";
import { Refusal } from "../limits.ts";
import { formatPath } from "../value/path.ts";

export const PROFILE_VERSION = 1;

/** Stands for the release name in the name of a profile's object. */
export const RELEASE_PLACEHOLDER = "{release}";

const position = z.int().nonnegative();
const valuesKey = z.array(z.string()).min(1);

const target = z.object({
  /** The map in which the key's entries land. */
  path: z.array(z.union([z.string(), position])),
  /** For a manifest that a ConfigMap holds as text: the data key, and its position among that key's manifests. */
  embedded: z.object({ key: z.string(), position }).optional(),
  /** Positions in the profile's `objects`. */
  objects: z.array(position),
  /** The entries land here only while some other key is set. */
  conditional: z.literal(true).optional(),
});

const key = z.object({
  key: valuesKey,
  targets: z.array(target),
  /** Entries that the key had when it was probed, from the chart or from the user's values. */
  holds: z.array(z.string()).optional(),
  /** Those of them that `null` removes. */
  removable: z.array(z.string()).optional(),
  /** Keys that share a map with this one, and lose to it without leaving a duplicate. */
  overrides: z.array(valuesKey).optional(),
  /** Those of them that have no effect at all where this one is set. */
  replaces: z.array(valuesKey).optional(),
  /** How often the chart passes a value through `tpl`, if it does. */
  tpl: z.union([z.int().min(1).max(2), z.literal("mixed")]).optional(),
  /** Whether the chart prints values bare, so that `"true"` stops being text. */
  unquoted: z.union([z.literal(true), z.literal("mixed")]).optional(),
  /** A second entry under this key breaks the render. */
  oneEntry: z.literal(true).optional(),
  /** Setting the key also changes something else. */
  sideEffect: z.literal(true).optional(),
});

const chart = z.object({ name: z.string().min(1), version: z.string().nullable() });

const profile = z.object({
  version: z.literal(PROFILE_VERSION),
  chart,
  subcharts: z.array(chart),
  /** What the chart's templates rendered. `source` is Helm's `# Source:` path, less the chart's name. */
  objects: z.array(z.object({ source: z.string(), kind: z.string(), name: z.string() })),
  keys: z.array(key),
});

/** Which values key reaches which map, for one version of a chart under one set of values. */
export type ChartProfile = z.infer<typeof profile>;
export type ProfileKey = z.infer<typeof key>;
export type ProfileTarget = z.infer<typeof target>;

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
