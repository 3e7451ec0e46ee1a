import type { SourceFile } from "../manifest/model.ts";
import { child, isList, textAt, type Value } from "../value/value.ts";

/** A chart as JSON can hold it. It has either `archive` or `files`, and its bytes are in base64url. */
export interface PackedChart {
  /** The name of the archive or the folder. */
  readonly name: string;
  readonly archive?: string;
  readonly files?: readonly PackedFile[];
  /** Dependencies that were added afterwards, by their path in the chart. */
  readonly added?: readonly PackedFile[];
}

export interface PackedFile {
  readonly path: string;
  readonly base64: string;
}

/** A repository of releases. It goes into no link and into no browser's storage. */
export interface PackedRepository {
  /** The name of its folder. */
  readonly name: string;
  /** The file or folder in it that holds the releases. */
  readonly path: string;
  /** Globs for the releases to leave out. */
  readonly skip?: readonly string[];
  /** The addresses of its git remotes, without credentials, its branch, and the untracked paths that git ignores. */
  readonly git?: { readonly remotes: readonly string[]; readonly branch?: string; readonly ignored: readonly string[] };
  readonly files: readonly PackedFile[];
  /** Remote charts: those named `NAME-VERSION.tgz`, and those that the command pulled, under their `chartId`. */
  readonly archives: readonly PackedFile[];
  readonly pulled: readonly PackedFile[];
}

/** What the sender of a link, or the page before a reload, had and did not pass on. */
export type LeftOut = "against" | "values" | "repository";

/** All that a preview depends on besides the rules. Links, `kubestamp ui` and the browser's storage carry it as JSON. */
export interface SharedInputs {
  readonly files?: readonly SourceFile[];
  readonly release?: string;
  readonly namespace?: string;
  readonly firstInstall?: boolean;
  readonly serverSide?: boolean;
  readonly deployer?: string;
  /** The deployed state, as manifests. */
  readonly against?: readonly SourceFile[];

  /** With a chart, its render takes the place of `files`. The fields that follow are named after the command's flags. */
  readonly chart?: PackedChart;
  readonly values?: readonly SourceFile[];
  readonly set?: readonly string[];
  readonly setString?: readonly string[];
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly upgrade?: boolean;
  /** The deployed state, as a chart and its values. Where one of the two is absent, the new one is used. */
  readonly againstChart?: PackedChart;
  readonly againstValues?: readonly SourceFile[];

  readonly leftOut?: readonly LeftOut[];
}

/** Gives undefined for a value of another shape. */
type Reader<T> = (value: Value | undefined) => T | undefined;

const readText: Reader<string> = (value) => (typeof value === "string" ? value : undefined);
const readFlag: Reader<boolean> = (value) => (typeof value === "boolean" ? value : undefined);

function listOf<T>(readItem: Reader<T>): Reader<T[]> {
  return (value) => {
    const items = isList(value) ? value.map(readItem) : undefined;
    return items?.every((item) => item !== undefined) ? items : undefined;
  };
}

export const readSourceFiles: Reader<SourceFile[]> = listOf((file) => {
  const [name, text] = [textAt(file, ["name"]), textAt(file, ["text"])];
  return name === undefined || text === undefined ? undefined : { name, text };
});

const readPackedFiles = listOf((file): PackedFile | undefined => {
  const [path, base64] = [textAt(file, ["path"]), textAt(file, ["base64"])];
  return path === undefined || base64 === undefined ? undefined : { path, base64 };
});

const readChart: Reader<PackedChart> = (value) => {
  const [name, archive] = [textAt(value, ["name"]), textAt(value, ["archive"])];
  const [files, added] = [readPackedFiles(child(value, "files")), readPackedFiles(child(value, "added"))];
  if (name === undefined || (archive === undefined && !files)) return undefined;
  return { name, ...(files ? { files } : { archive }), ...(added && { added }) };
};

const READERS: { readonly [Key in keyof SharedInputs]-?: Reader<SharedInputs[Key]> } = {
  files: readSourceFiles,
  release: readText,
  namespace: readText,
  firstInstall: readFlag,
  serverSide: readFlag,
  deployer: readText,
  against: readSourceFiles,
  chart: readChart,
  values: readSourceFiles,
  set: listOf(readText),
  setString: listOf(readText),
  kubeVersion: readText,
  apiVersions: listOf(readText),
  upgrade: readFlag,
  againstChart: readChart,
  againstValues: readSourceFiles,
  leftOut: (value) =>
    listOf(readText)(value)?.filter((part) => part === "against" || part === "values" || part === "repository"),
};

/** The inputs in a JSON object, or undefined if one has the wrong shape. Unknown keys are ignored. */
export function readInputs(json: Value): SharedInputs | undefined {
  const entries = Object.entries(READERS)
    .filter(([key]) => (child(json, key) ?? null) !== null)
    .map(([key, read]) => [key, read(child(json, key))]);
  return entries.every(([, value]) => value !== undefined) ? Object.fromEntries(entries) : undefined;
}

/** Only the inputs, and of those only the ones that differ from their default. */
export function withoutDefaults(inputs: SharedInputs): SharedInputs {
  // No deployed values means the chart's defaults, which is not the same as leaving the key out.
  const isSet = (key: string, value: unknown): boolean =>
    Boolean(value) && (key === "againstValues" || !Array.isArray(value) || value.length > 0);
  return Object.fromEntries(Object.entries(inputs).filter(([key, value]) => key in READERS && isSet(key, value)));
}
