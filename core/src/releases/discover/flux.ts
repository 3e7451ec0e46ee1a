import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { code } from "../../findings/words.ts";
import { readValues } from "../../helm/values-file.ts";
import { Refusal } from "../../limits.ts";
import { child, listAt, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import {
  type ChartReference,
  escapeSetValue,
  type ReleaseSpec,
  type ValuesSource,
  type ValuesText,
} from "../release.ts";
import { joinPath, orRefusal, type Repository } from "../repository.ts";
import { type FieldTypes, requireTypes } from "./fields.ts";
import type { Lookup } from "./lookup.ts";
import { metadataOf, type Resource } from "./resource.ts";
import { valuesInFile, valuesInMapping, valuesInText } from "./values.ts";

const FIELD_TYPES: FieldTypes = {
  values: "a mapping",
  valuesFrom: "a list",
  postRenderers: "a list",
  "chart.spec.valuesFiles": "a list",
};

const MAX_NAME_LENGTH = 53;
const QUOTED = /^(["']).*\1$/s;

/** `GetReleaseName` and `GetReleaseNamespace` in fluxcd/helm-controller, api/v2, and `ShortenName` in its internal/release. */
export function fluxReleaseName(resource: Resource): { name: string; namespace: string } {
  const metadata = metadataOf(resource);
  const target = textAt(resource.value, ["spec", "targetNamespace"]);
  const name =
    textAt(resource.value, ["spec", "releaseName"]) || (target ? `${target}-${metadata.name}` : metadata.name);
  const shortened = (): string => `${name.slice(0, 40)}-${bytesToHex(sha256(utf8ToBytes(name))).slice(0, 12)}`;
  return {
    name: name.length > MAX_NAME_LENGTH ? shortened() : name,
    namespace: target || metadata.namespace || "default",
  };
}

/** Throws a `Refusal` for what the repository alone cannot tell. */
export function fluxRelease(repository: Repository, resource: Resource, lookup: Lookup): ReleaseSpec {
  requireTypes(resource, ["spec"], FIELD_TYPES);
  const spec = mappingAt(resource.value, ["spec"]);
  const install = child(spec, "install");
  const { name, namespace } = fluxReleaseName(resource);
  if (name.includes("${")) throw new Refusal(`Flux fills in its release name ${code(name)} later.`);
  return {
    name,
    namespace,
    deployer: "flux-helm",
    ...chartOf(repository, resource, lookup),
    ...referencedValues(repository, resource, lookup),
    inline: { ...valuesInMapping(resource, ["spec", "values"]), form: "mapping" },
    skipCrds: child(install, "crds") === "Skip" || child(install, "skipCRDs") === true,
    upgradesCrds: textAt(spec, ["upgrade", "crds"]) === "CreateReplace",
    skipSchemaValidation: child(install, "disableSchemaValidation") === true,
    substitutesVariables: resource.substitutedBy !== undefined,
    postRendering: {
      postRenderers: listAt(spec, ["postRenderers"]),
      strategy: textAt(spec, ["postRenderStrategy"]),
      commonMetadata: mappingAt(spec, ["commonMetadata"]),
    },
  };
}

/** The `chart` and `chartRef` fields, as docs/spec/v2 of fluxcd/helm-controller and docs/spec/v1 of its source-controller have them. */
function chartOf(repository: Repository, resource: Resource, lookup: Lookup): Pick<ReleaseSpec, "chart" | "defaults"> {
  const find = (reference: Value | undefined, from: Resource): Resource | undefined =>
    lookup(
      textAt(reference, ["kind"]) ?? "",
      textAt(reference, ["name"]) ?? "",
      textAt(reference, ["namespace"]) ?? metadataOf(from).namespace,
    );
  const chartRef = mappingAt(resource.value, ["spec", "chartRef"]);
  const referenced = chartRef && find(chartRef, resource);
  if (chartRef && !referenced) {
    throw new Refusal(
      `Its chart is the ${chartRef.kind} ${code(String(chartRef.name))}, which is not in the repository.`,
    );
  }
  if (referenced?.value.kind === "OCIRepository") return { chart: ociChart(referenced), defaults: [] };

  const spec = referenced
    ? mappingAt(referenced.value, ["spec"])
    : mappingAt(resource.value, ["spec", "chart", "spec"]);
  const name = textAt(spec, ["chart"]);
  if (name === undefined) throw new Refusal("It names no chart.");
  const isPackaged = textAt(spec, ["sourceRef", "kind"]) === "HelmRepository";
  const isOptional = child(spec, "ignoreMissingValuesFiles") === true;
  const files = [child(spec, "valuesFile") ?? [], listAt(spec, ["valuesFiles"])]
    .flat()
    .map((path) => joinPath(String(path)));
  const defaults = files.flatMap((path): ValuesSource[] => {
    const values = isPackaged ? { pattern: path, isOptional } : valuesInFile(repository, path);
    if (!values && !isOptional) throw new Refusal(`Its values file ${path} is not in the repository.`);
    return values ? [values] : [];
  });
  // Its address matters only once the chart turns out to be missing.
  const source = orRefusal(() => find(child(spec, "sourceRef"), referenced ?? resource));
  const repo = source instanceof Refusal ? undefined : textAt(source?.value, ["spec", "url"]);
  if (!isPackaged) return { chart: { path: joinPath(name), repo }, defaults };
  return { chart: { name, version: String(child(spec, "version") ?? "*"), repo }, defaults };
}

/** A digest wins over a range, and that over a tag. */
function ociChart({ value }: Resource): ChartReference {
  const url = (textAt(value, ["spec", "url"]) ?? "").replace(/\/+$/, "");
  const [digest, semver, tag] = ["digest", "semver", "tag"].map((field) =>
    valueAt(value, ["spec", "ref", field])?.toString(),
  );
  const cut = url.lastIndexOf("/");
  return {
    name: url.slice(cut + 1),
    repo: url.slice(0, cut),
    digest,
    version: semver ?? (tag === "latest" ? undefined : tag) ?? "*",
  };
}

/**
 * References in their order, and then `values`: `ChartValuesFromReferences` in fluxcd/pkg, chartutil.
 * A `targetPath` wins over `values` and the references before it: "Values references" in helm-controller's docs/spec/v2.
 */
function referencedValues(
  repository: Repository,
  resource: Resource,
  lookup: Lookup,
): Pick<ReleaseSpec, "valuesFiles" | "set" | "setString"> {
  const references = listAt(resource.value, ["spec", "valuesFrom"]).flatMap((reference) => {
    const values = readReference(repository, reference, metadataOf(resource).namespace, lookup);
    const isLiteral = child(reference, "literal") === true;
    return values ? { values, isLiteral, targetPath: textAt(reference, ["targetPath"]) } : [];
  });
  const [valuesFiles, set, setString]: [ValuesText[], string[], string[]] = [[], [], []];
  for (const [index, { values, isLiteral, targetPath }] of references.entries()) {
    if (!targetPath) valuesFiles.push(values);
    else if (references.slice(index).some((later) => !later.targetPath && hasValue(later.values, targetPath))) continue;
    else if (isLiteral) setString.push(`${targetPath}=${escapeSetValue(values.text)}`);
    else if (QUOTED.test(values.text)) setString.push(`${targetPath}=${values.text.replace(/^["']+|["']+$/g, "")}`);
    else set.push(`${targetPath}=${values.text}`);
  }
  return { valuesFiles, set, setString };
}

function hasValue({ text }: ValuesText, targetPath: string): boolean {
  const path = targetPath.split(/(?<!\\)\./).map((key) => key.replaceAll("\\.", "."));
  return valueAt(readValues(text, "the values in a ConfigMap"), path) !== undefined;
}

/** Undefined for an optional one that is not there. */
function readReference(
  repository: Repository,
  reference: Value,
  namespace: string | undefined,
  lookup: Lookup,
): ValuesText | undefined {
  const [kind, name = "", key = "values.yaml"] = ["kind", "name", "valuesKey"].map((field) =>
    textAt(reference, [field]),
  );
  if (kind !== "ConfigMap")
    throw new Refusal(`It takes values from the ${kind} ${code(name)}, which only the cluster can read.`);
  const isOptional = child(reference, "optional") === true;
  const configMap = lookup(kind, name, namespace, isOptional);
  if (configMap?.obstacle) throw new Refusal(`Its values are in the ConfigMap ${code(name)}. ${configMap.obstacle}`);
  const values = configMap && valuesInConfigMap(repository, configMap, key);
  if (values || isOptional) return values;
  throw new Refusal(
    `It takes values from ${code(key)} of the ConfigMap ${code(name)}, which is not in the repository.`,
  );
}

function valuesInConfigMap(repository: Repository, configMap: Resource, key: string): ValuesText | undefined {
  const file = textAt(configMap.generatedFrom, [key]);
  if (file !== undefined) return valuesInFile(repository, file);
  return textAt(configMap.value, ["data", key]) === undefined ? undefined : valuesInText(configMap, ["data", key]);
}
