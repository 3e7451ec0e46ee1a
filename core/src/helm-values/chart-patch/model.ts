import type { Mapping } from "../../value/value.ts";
import type { TextEdit } from "../../yaml/lines.ts";
import type { PlannedKey, ValuesPlan } from "../plan/plan.ts";
import type { WantedChange } from "../plan/wanted.ts";
import type { MetadataMap } from "../profile/matched-key.ts";

/** A change to a chart after which values make more of the rules' changes. Plain data. */
export interface ChartPatch {
  readonly files: readonly PatchedFile[];
  /** The keys that the patch adds, or wires to more places. */
  readonly keys: readonly PatchedKey[];
  /** All the values that the patched chart needs, what they were seen to do, and what is still missed. */
  readonly plan: ValuesPlan;
  /** How many changes values make without the patch. */
  readonly reachedBefore: number;
  /** The objects that moved from `crds/` into a template. */
  readonly movedCrds: number;
  /** The chart's own objects of the kinds that those define, by kind and name. */
  readonly needMovedCrds: readonly string[];
}

export interface PatchedFile {
  /** From the chart's folder. */
  readonly path: string;
  /** Another than `path` for a file that moves, and undefined for a new one. */
  readonly oldPath: string | undefined;
  readonly before: string;
  readonly after: string;
}

/** Its `reaches` has what it reaches only through the patch. */
export interface PatchedKey extends PlannedKey {
  readonly isNew: boolean;
}

export type Field = "labels" | "annotations";

/** One map of one object, with the entries that values do not put there yet. */
export interface MissedMap extends MetadataMap {
  readonly changes: readonly WantedChange[];
}

/** A key of one chart or subchart. */
export interface ChartKey {
  /** That chart's folder with a final `/`, or empty for the top chart. */
  readonly folder: string;
  /** In that chart's own values. */
  readonly path: readonly string[];
  /** Where the user sets it: once for each alias of the subchart. */
  readonly fullPaths: readonly (readonly string[])[];
  /** For a new key: its comment. */
  readonly description?: string;
}

export const keyId = ({ folder, path }: ChartKey): string => JSON.stringify([folder, path]);

/** A key, and the maps that it is to fill. */
export interface KeyAssignment {
  readonly key: ChartKey;
  readonly entries: Mapping;
  readonly maps: readonly MissedMap[];
  /** Whether it is for all objects, so that a helper that they share may write it. */
  readonly isCommon: boolean;
}

/** In offsets of the file's byte string, without its byte order mark. */
export interface ChartFileEdit extends TextEdit {
  /** From the top chart's folder. */
  readonly file: string;
}

/** One place in a template, with the ways to make it write a key. */
export interface Insertion {
  readonly assignment: KeyAssignment;
  readonly alternatives: readonly (readonly ChartFileEdit[])[];
  readonly maps: readonly MissedMap[];
}

/** Why the patch leaves a change unmade. */
export const FAILURE_MESSAGES = {
  packed: "It comes from a packed subchart. Unpack that under `charts/`, or patch its own source.",
  crds: "The chart's `crds/` folder takes no values. Move its files into `templates/` to reach them.",
  "crds-in-use":
    "The chart's `crds/` folder takes no values, and this file cannot become a template. A template reads that folder, or Helm would treat the file otherwise there.",
  "not-added":
    "A patch only adds labels and annotations. It changes none that the chart writes, and no selector, claim template or embedded manifest.",
  computed: "No line of a template writes this map: it comes whole from values, a file or a function.",
  "no-name": "Each conventional name for a new key is taken, or has no place in `values.yaml`.",
  "key-has-effect":
    "A new key cannot be added unnoticed: the schema refuses it, or a template prints the values whole.",
  "breaks-render": "An edit was dropped, because the chart did not render with it.",
  "changes-render": "An edit was dropped, because it changed the render even without the new values.",
  shared: "An edit was dropped, because the same template lines write other objects, or a selector, too.",
  "side-effect": "An edit was dropped, because it changed something else in the render too.",
  "value-altered": "An edit was dropped, because this value came out of the render as another text.",
  ineffective: "An edit was dropped, because the render did not have the entry, or had a key twice.",
} as const;

export type PatchFailure = keyof typeof FAILURE_MESSAGES;
