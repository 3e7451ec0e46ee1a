import { HELM_RELEASE_NAME, HELM_RELEASE_NAMESPACE, MANAGED_BY } from "../kinds/keys.ts";
import { commonest, groupBy } from "../value/maps.ts";
import { memoize } from "../value/memoize.ts";
import { child, listAt, textAt } from "../value/value.ts";
import { chartNameOf, sourceInChart, subchartPath } from "./helm-source.ts";
import type { Input, Manifest } from "./model.ts";

export interface ChartIdentity {
  readonly name: string;
  /** Null where nothing says which version it is. */
  readonly version: string | null;
}

/** The Helm release that the manifests belong to, as far as it is known. */
export interface ReleaseIdentity {
  readonly name?: string;
  readonly namespace?: string;
  readonly chart?: ChartIdentity;
  /** What neither the user nor Helm stated, so that it was inferred from the objects or is Helm's default. */
  readonly guessed: readonly ("name" | "namespace")[];
}

export interface ReleaseOptions {
  /** The release name. By default it is detected in the manifests. */
  readonly release?: string;
  /** The release namespace. It applies to namespaced objects that name none, and is never written. */
  readonly namespace?: string;
  /** The manifests were rendered with these very options, so Helm's defaults apply where one is missing. */
  readonly isRendered?: boolean;
}

/** What `helm template` uses when it is given no name or namespace. */
export const HELM_DEFAULTS = { name: "release-name", namespace: "default" };

const NAME_LABELS = ["app.kubernetes.io/instance", "release"];
const MANAGER_LABELS = [MANAGED_BY, "heritage"];
const CHART_LABELS = ["helm.sh/chart", "chart"];

/** Charts put single objects here, so these count as the release's only if a workload runs there. */
const SYSTEM_NAMESPACES = ["kube-system", "kube-public"];
const FIRST_CONTAINER = ["spec", "template", "spec", "containers", 0, "name"];

/** The one place that decides on the release: the options first, then what Helm recorded, then a guess. */
export function detectRelease(input: Input, { release, namespace, isRendered }: ReleaseOptions = {}): ReleaseIdentity {
  const marks = marksIn(input);
  const stated = { name: release || marks.name, namespace: namespace || marks.namespace };
  const found = isRendered
    ? { name: release || HELM_DEFAULTS.name, namespace: namespace || HELM_DEFAULTS.namespace }
    : {
        name: stated.name ?? guessName(input, stated.namespace ?? marks.likelyNamespace),
        namespace: stated.namespace ?? marks.likelyNamespace,
      };
  const guessed = (["name", "namespace"] as const).filter((field) => found[field] !== stated[field]);
  return { ...found, chart: marks.chart, guessed };
}

/** The release of one object. Objects from a cluster or from several renders can belong to several, each with its own marks. */
export function releaseNameOf(object: Manifest, release: ReleaseIdentity): string | undefined {
  if (release.name !== undefined && !release.guessed.includes("name")) return release.name;
  const [annotated] = metadataValues([object], "annotations", [HELM_RELEASE_NAME]);
  const chart = chartNameOf(object);
  if (annotated || (chart !== undefined && chart === release.chart?.name)) return annotated ?? release.name;

  const isHelms = metadataValues([object], "labels", MANAGER_LABELS).includes("Helm");
  const [labelled] = isHelms || chart ? metadataValues([object], "labels", NAME_LABELS) : [];
  // Some charts add a suffix to the name. Another chart's object with no label may be of any release.
  if (labelled === undefined) return chart ? undefined : release.name;
  return !chart && labelled.startsWith(`${release.name}-`) ? release.name : labelled;
}

const marksIn = memoize((input: Input) => {
  const onlyValueOf = (annotation: string): string | undefined => {
    const values = new Set(metadataValues(input.objects, "annotations", [annotation]));
    return values.size === 1 ? [...values][0] : undefined;
  };
  return {
    name: input.release.name ?? onlyValueOf(HELM_RELEASE_NAME),
    namespace: input.release.namespace ?? onlyValueOf(HELM_RELEASE_NAMESPACE),
    likelyNamespace: guessNamespace(input.objects),
    chart: detectChart(input) ?? undefined,
  };
});

function metadataValues(objects: readonly Manifest[], map: string, keys: readonly string[]): string[] {
  const found: string[] = [];
  for (const { value } of objects) {
    const entries = child(value.metadata, map);
    for (const key of keys) {
      const text = child(entries, key);
      if (typeof text === "string" && text !== "") found.push(text);
    }
  }
  return found;
}

/** A chart may leave `metadata.namespace` to Helm, but a binding must spell out where its ServiceAccount is. */
function guessNamespace(objects: readonly Manifest[]): string | undefined {
  const accounts = new Set(
    objects.flatMap(({ kind, name, namespace }) => (kind === "ServiceAccount" && !namespace && name) || []),
  );
  const ofAccounts = objects
    .flatMap(({ value }) => listAt(value, ["subjects"]))
    .flatMap((subject) => (accounts.has(textAt(subject, ["name"]) ?? "") && textAt(subject, ["namespace"])) || []);
  const named = objects.flatMap(({ namespace }) => namespace ?? []);
  const ordinary = named.filter((namespace) => !SYSTEM_NAMESPACES.includes(namespace));
  const runsThere = objects.some(({ namespace, value }) => namespace && textAt(value, FIRST_CONTAINER));
  return commonest(ofAccounts) ?? commonest(runsThere ? named : ordinary);
}

/** Charts whose instance label is NAME-NAMESPACE. Others that do the same are recognised by their objects' names. */
const NAMESPACE_IN_INSTANCE_LABEL = ["traefik"];

const guessName = memoize((input: Input, namespace: string | undefined): string | undefined => {
  const { objects } = input;
  const chart = marksIn(input).chart?.name;
  const label =
    commonest(metadataValues(objects, "annotations", [HELM_RELEASE_NAME])) ??
    commonest(metadataValues(objects, "labels", NAME_LABELS));
  if (label === undefined) {
    // The names in a chart from `helm create` start with RELEASE-CHART.
    const prefixOf = ({ name }: Manifest) => name?.slice(0, Math.max(0, `${name}-`.indexOf(`-${chart}-`))) || [];
    return chart && commonest(objects.flatMap(prefixOf));
  }
  if (namespace === undefined || !label.endsWith(`-${namespace}`)) return label;
  const shorter = label.slice(0, -namespace.length - 1);
  const namesStartWith = (prefix: string): boolean =>
    objects.some((object) => object.namespace === namespace && `${object.name}-`.startsWith(`${prefix}-`));
  const hasNamespace =
    NAMESPACE_IN_INSTANCE_LABEL.includes(chart ?? "") || (namesStartWith(shorter) && !namesStartWith(label));
  return hasNamespace ? shorter : label;
});

/** The chart that rendered most of the input. It goes by `# Source:`, since an umbrella may have no label of its own. */
export function detectChart(input: Input): ChartIdentity | null {
  const name = commonest(input.objects.flatMap((object) => chartNameOf(object) ?? []));
  if (name === undefined) return null;
  const objects = input.objects.filter((object) => chartNameOf(object) === name);
  const own = objects.filter((object) => subchartPath(sourceInChart(object)).length === 0);
  return { name, version: labelledVersion(own, name) };
}

/** The subcharts whose objects say which version they are, each under its alias. */
export function detectSubcharts(objects: readonly Manifest[]): ChartIdentity[] {
  const byChart = groupBy(objects, (object) => subchartPath(sourceInChart(object)).join("/"));
  return [...byChart].flatMap(([name, members]) => {
    const version = name === "" ? null : labelledVersion(members, name.slice(name.lastIndexOf("/") + 1));
    return version === null ? [] : [{ name, version }];
  });
}

function labelledVersion(objects: readonly Manifest[], chart: string): string | null {
  const versions = metadataValues(objects, "labels", CHART_LABELS).map((text) =>
    text.startsWith(`${chart}-`) ? text.slice(chart.length + 1) : "",
  );
  // A label cannot hold `+`, so charts write `_` for it.
  return versions.find((version) => /^v?\d/.test(version))?.replace("_", "+") ?? null;
}
