import type { RawFinding } from "../findings/finding.ts";
import { aKind, code } from "../findings/words.ts";
import { canonicalKindId, groupOf } from "../kinds/kind.ts";
import { RESOURCES } from "../kinds/resources.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Outcome } from "../rules/outcome.ts";
import type { Path } from "../value/path.ts";
import { textAt, valueAt } from "../value/value.ts";
import type { CheckContext } from "./check.ts";

/** What Kubernetes 1.34 serves by default, where that is not `v1` alone. The last version is the preferred one. */
const VERSIONS = new Map<string, readonly string[]>([
  ["HorizontalPodAutoscaler.autoscaling", ["v1", "v2"]],
  ["PodSecurityPolicy.policy", []],
  ["MutatingAdmissionPolicy.admissionregistration.k8s.io", []],
  ["MutatingAdmissionPolicyBinding.admissionregistration.k8s.io", []],
]);

const BUILT_IN = [...RESOURCES]
  .filter(([, { builtIn }]) => builtIn)
  .map(([id]) => {
    const [kind, group] = [id.slice(0, id.indexOf(".")), id.slice(id.indexOf(".") + 1).replace(/^core$/, "")];
    const apiVersions = (VERSIONS.get(id) ?? ["v1"]).map((version) => (group ? `${group}/${version}` : version));
    return { id, kind, group, apiVersions };
  });

const SERVED = new Set(BUILT_IN.flatMap(({ kind, apiVersions }) => apiVersions.map((version) => `${version} ${kind}`)));
const BUILT_IN_GROUPS = new Set(BUILT_IN.map(({ group }) => group));

type ApiObject = Pick<Manifest, "apiVersion" | "group" | "kind" | "value">;
type Problem = Pick<RawFinding, "message" | "remedy"> & { readonly path: Path };

function suggestion(object: ApiObject): string | undefined {
  const alike = BUILT_IN.filter(({ kind }) => kind.toLowerCase() === object.kind.toLowerCase());
  const known = alike.find(({ id }) => id === canonicalKindId(object)) ?? alike[0];
  const apiVersion = known?.apiVersions.at(-1);
  if (!known || !apiVersion) return undefined;
  const fields = [
    !known.apiVersions.includes(object.apiVersion) && code(`apiVersion: ${apiVersion}`),
    known.kind !== object.kind && code(`kind: ${known.kind}`),
  ];
  return `Write ${fields.filter(Boolean).join(" and ")}.`;
}

function typeProblem(object: ApiObject, { catalog }: CheckContext): Problem | undefined {
  const { apiVersion, group, kind } = object;
  if (!apiVersion) {
    const remedy = suggestion(object) ?? "Add its `apiVersion`.";
    return { path: [], message: `This ${kind} has no \`apiVersion\`, so kubectl and Helm refuse it.`, remedy };
  }
  // The group of a custom resource always has a dot.
  const isCustom = (group.includes(".") && !BUILT_IN_GROUPS.has(group)) || catalog.crdOf(group, kind);
  if (isCustom || SERVED.has(`${apiVersion} ${kind}`)) return undefined;
  const isKnown = RESOURCES.has(canonicalKindId(object));
  return {
    path: [isKnown ? "apiVersion" : "kind"],
    message: `Kubernetes 1.34 does not serve ${code(kind)} in ${code(apiVersion)} by default, so the checks may not hold for it.`,
    remedy: suggestion(object) ?? "Check its `apiVersion` and `kind` against `kubectl api-resources`.",
  };
}

function nameProblem({ kind, value }: ApiObject): Problem | undefined {
  if (textAt(value, ["metadata", "name"]) || textAt(value, ["metadata", "generateName"])) return undefined;
  return {
    path: ["metadata"],
    message: `${aKind(kind)} with no name is refused, and cannot be compared with what is deployed.`,
    remedy: "Add `metadata.name`. Put quotes around a name that looks like a number.",
  };
}

function namespaceProblem({ value }: ApiObject): Problem | undefined {
  const path = ["metadata", "namespace"];
  if (typeof (valueAt(value, path) ?? "") === "string") return undefined;
  return {
    path,
    message: "This namespace is not text, so kubectl and Helm refuse the object.",
    remedy: "Put quotes around a namespace that looks like a number or a boolean.",
  };
}

export function* unknownApi(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  for (const { manifest, value } of outcomes) {
    const apiVersion = textAt(value, ["apiVersion"]) ?? "";
    // A patch can change each of these fields.
    const object = { value, apiVersion, group: groupOf(apiVersion), kind: textAt(value, ["kind"]) ?? "" };
    for (const problem of [typeProblem(object, context), nameProblem(object), namespaceProblem(object)]) {
      if (problem) yield { check: "unknown-api", ...problem, object: manifest };
    }
  }
}
