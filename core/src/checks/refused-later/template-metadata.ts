import { type MapType, mapErrors } from "../../apiserver/metadata/maps.ts";
import { type MetadataError, withPathPrefix } from "../../apiserver/metadata/metadata-error.ts";
import { podAnnotationProblem } from "../../apiserver/metadata/pod-annotations.ts";
import { syntaxErrors } from "../../apiserver/metadata/validate-metadata.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import type { KindCatalog } from "../../kinds/catalog.ts";
import { resourceNodes } from "../../kinds/discover.ts";
import { type KindedObject, kindId } from "../../kinds/kind.ts";
import type { PlaceName } from "../../kinds/place.ts";
import { mapsAt, type PlaceSpec, specAt } from "../../kinds/place-spec.ts";
import { metadataMaps } from "../../rules/filter.ts";
import { changeAt, type Outcome } from "../../rules/outcome.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { isMapping, type Mapping, mappingAt, textAt, valueAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";

/** A map of labels or annotations that the server stores without a look. */
interface UncheckedMap {
  readonly place: PlaceName;
  readonly type: MapType;
  readonly path: Path;
  /** Undefined where no table knows the place. */
  readonly spec?: PlaceSpec;
}

const CONSEQUENCES: Readonly<Record<PlaceName, string>> = {
  object: "it would be refused when it is applied",
  pods: "the pods made from it would be refused",
  jobs: "the Jobs made from it would be refused",
  volumeClaims: "the claims made from it would be refused",
  children: "the objects made from it would be refused",
  selectors: "its selector could not be used",
};

export const TEMPLATE_ACTION = /\{\{|\$[{(]/;

/** Bad labels and annotations in templates. The failure shows only in a controller's log. */
export function* templateMetadata({ catalog }: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  for (const outcome of outcomes.flatMap((host) => [host, ...host.embedded])) {
    const { manifest, value } = outcome;
    const object = { group: manifest.group, kind: manifest.kind, value };
    const reported = new Set<string>();
    for (const map of uncheckedMaps(object, outcome, catalog)) {
      for (const error of errorsIn(map, object, catalog)) {
        const change = changeAt(outcome, error.path);
        const text = textAt(value, error.path);
        const mayBeExpanded = !map.spec || map.spec.expands || manifest.host !== undefined;
        if (mayBeExpanded && (!change || TEMPLATE_ACTION.test(`${error.path.at(-1)} ${text}`))) continue;
        // Without the CRD, only a rule's own mistake in a type is worth a warning. With it, that is an error already.
        if (text === undefined && (!change || catalog.schemaOf(manifest.apiVersion, manifest.kind))) continue;
        const path = formatPath(error.path);
        if (
          reported.has(path) ||
          syntaxErrors(value, kindId(manifest), true).some((own) => formatPath(own.path) === path)
        )
          continue;
        reported.add(path);
        yield {
          check: "refused-later",
          message: `This ${manifest.kind} would be stored, but ${CONSEQUENCES[map.place]}: ${error.summary}. ${error.reason}`,
          remedy: error.remedy,
          object: manifest,
          path: error.path,
          rule: change?.rule,
        };
      }
    }
  }
}

function uncheckedMaps(object: KindedObject, { changes }: Outcome, catalog: KindCatalog): UncheckedMap[] {
  const { builtIn, table } = catalog.knownPlacesOf(object);
  if (builtIn && table?.every(({ name }) => name === "pods")) return [];
  const possible = changes.length > 0 ? catalog.possiblePlacesOf(object).filter(({ inPolicy }) => !inPolicy) : [];
  const places = [
    ...catalog.placesOf(object).filter(({ name }) => name !== "object" && !(builtIn && name === "pods")),
    ...possible.map(({ path, guesses: [name = "children"] }) => ({ name, ...mapsAt(path) })),
  ];
  const editedSelectors = changes
    .filter(({ place }) => place?.name === "selectors")
    .map(({ path }) => path.slice(0, -1));
  return [
    ...metadataMaps(places).map(({ place, field, path }) => ({
      place: place.name,
      type: field,
      path,
      spec: specAt(table, path),
    })),
    ...[...editedSelectors, ...(!builtIn && changes.some(({ place }) => !place) ? selectorMapsIn(object) : [])].map(
      (path) => ({ place: "selectors" as const, type: "labels" as const, path }),
    ),
  ];
}

/** A patch can write into any selector. Those of policies and of Cilium have a wider syntax than Kubernetes' own. */
function selectorMapsIn({ value, group }: KindedObject): Path[] {
  if (group === "cilium.io") return [];
  return resourceNodes(value).flatMap(({ path, inPolicy }) =>
    /^(matchLabels|nodeSelector)$/.test(String(path.at(-1))) && !inPolicy ? [path] : [],
  );
}

function errorsIn(
  { place, type, path, spec }: UncheckedMap,
  object: KindedObject,
  catalog: KindCatalog,
): MetadataError[] {
  const map = valueAt(object.value, path);
  if (!isMapping(map)) return [];
  const isPodTemplate =
    place === "pods" &&
    type === "annotations" &&
    catalog.podTemplatesOf(object).some((template) => template.length === path.length - 2);
  const pod = isPodTemplate ? mappingAt(object.value, path.slice(0, -2)) : undefined;
  const special = Object.keys(map).flatMap((key) => {
    const reason = operatorProblem(key, spec) ?? podProblem(key, map, pod);
    return reason
      ? { path: [key], summary: `${code(key)} is not valid there`, reason, remedy: "Correct it, or leave it out." }
      : [];
  });
  return withPathPrefix(path, [...mapErrors(map, type, true), ...special]);
}

function operatorProblem(key: string, spec: PlaceSpec | undefined): string | undefined {
  const prefix = spec?.refusedPrefix;
  return prefix && key.startsWith(prefix)
    ? `The operator keeps keys that start with \`${prefix}\` for itself.`
    : undefined;
}

function podProblem(key: string, annotations: Mapping, pod: Mapping | undefined): string | undefined {
  const value = textAt(annotations, [key]);
  // An operator may add containers, so an annotation that names an unknown one proves nothing.
  return pod && value !== undefined && !key.startsWith("container.")
    ? podAnnotationProblem(key, value, pod)
    : undefined;
}
