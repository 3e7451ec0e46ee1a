import type { Refusal } from "../../limits.ts";
import type { Path } from "../../value/path.ts";
import { child, isList, isMapping, type List, type Mapping, textAt, type Value } from "../../value/value.ts";

export interface ImportedRule {
  /** As it is written in a rule file. */
  readonly rule: Mapping;
  readonly comment?: string;
}

/** The kustomization that is being imported. Paths start at its root, and its scalars are text as typed. */
export interface ImportContext {
  readFile(path: string): string | undefined;
  leaveOut(path: Path, why: string, missingFile?: string): void;
  differs(path: Path, message: string): void;
  /** The message follows the path, as in "`labels` takes a list." */
  error(path: Path, message: string): Refusal;
}

export type FieldImporter = (value: Value, path: Path, source: ImportContext) => ImportedRule[];

export const KUSTOMIZATION_FIELDS: readonly string[] = `
  resources bases components crds configurations openapi buildMetadata sortOptions
  commonLabels labels commonAnnotations patches patchesStrategicMerge patchesJson6902
  namespace namePrefix nameSuffix images imageTags replicas replacements vars
  configMapGenerator secretGenerator generatorOptions generators transformers validators
  helmCharts helmGlobals helmChartInflationGenerator`
  .trim()
  .split(/\s+/);

/** A kustomization.yaml need not say what it is. Flux's Kustomization is an object of the cluster, and is not one. */
export function hasKustomizationShape(value: Value): boolean {
  const [apiVersion, kind] = [textAt(value, ["apiVersion"]), textAt(value, ["kind"])];
  if (apiVersion !== undefined) return apiVersion.startsWith("kustomize.config.k8s.io/");
  if (kind !== undefined) return kind === "Kustomization" || kind === "Component";
  if (["version", "rules", "layers"].some((key) => child(value, key) !== undefined)) return false;
  // A mapping under `labels` is a rule that lacks its `rules:`.
  return KUSTOMIZATION_FIELDS.some((field) =>
    field === "labels" ? isList(child(value, field)) : child(value, field) !== undefined,
  );
}

export function expectList(value: Value | undefined, path: Path, source: ImportContext): List {
  if (value != null && !isList(value)) throw source.error(path, "takes a list.");
  return value ?? [];
}

/** `keys` are all that the mapping may have. */
export function expectMapping(
  value: Value | undefined,
  path: Path,
  source: ImportContext,
  keys?: readonly string[],
): Mapping {
  if (value != null && !isMapping(value)) throw source.error(path, "takes a mapping.");
  const unknown = keys && Object.keys(value ?? {}).find((key) => !keys.includes(key));
  if (unknown) throw source.error([...path, unknown], `is unknown. Here kustomize takes ${keys.join(", ")}.`);
  return value ?? {};
}

/** A mapping whose values are all text. kustomize reads null as the empty text. */
export function expectTexts(
  value: Value | undefined,
  path: Path,
  source: ImportContext,
  keys?: readonly string[],
): Readonly<Record<string, string>> {
  return Object.fromEntries(
    Object.entries(expectMapping(value, path, source, keys)).map(([key, text]) => {
      if (text !== null && typeof text !== "string") throw source.error([...path, key], "takes text.");
      return [key, text ?? ""];
    }),
  );
}
