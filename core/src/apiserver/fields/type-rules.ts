/** The rules of each type. Those for the remaining kinds are here, from kubernetes/kubernetes: pkg/apis/GROUP/validation. */
import { code } from "../../findings/words.ts";
import type { Path } from "../../value/path.ts";
import { child, childrenOf, listAt, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import { parseQuantity } from "../quantity.ts";
import { exactlyOne, type FieldRule, fieldsOf, inEach, NONE, neededWith, notWith, wrongIf } from "./field-rule.ts";
import { formatOf } from "./formats.ts";
import { NETWORK_RULES } from "./network-rules.ts";
import { POD_RULES } from "./pod-rules.ts";
import { excluded, type FieldProblem, invalid, isSet, missing } from "./problem.ts";
import { WORKLOAD_RULES } from "./workload-rules.ts";

function dataKeys(...maps: string[]): FieldRule {
  const { accepts, description } = formatOf("data-key");
  return (value) =>
    maps.flatMap((map) =>
      Object.entries(mappingAt(value, [map]) ?? {})
        .filter(([key, text]) => text !== null && !accepts(key))
        .map(([key]) => invalid([map, key], `needs a key of ${description}`, "Rename it.")),
    );
}

const binaryKeys: FieldRule = (configMap) =>
  childrenOf(mappingAt(configMap, ["binaryData"])).flatMap(([key, text]) =>
    text && valueAt(configMap, ["data", key]) ? invalid(["binaryData", key], "is in `data` too", "Keep one.") : NONE,
  );

const SECRET_KEYS = new Map([
  ["kubernetes.io/tls", ["tls.crt", "tls.key"]],
  ["kubernetes.io/dockerconfigjson", [".dockerconfigjson"]],
  ["kubernetes.io/dockercfg", [".dockercfg"]],
  ["kubernetes.io/ssh-auth", ["ssh-privatekey"]],
]);

const secretKeys: FieldRule = ({ type, data, stringData }) =>
  (SECRET_KEYS.get(String(type)) ?? [])
    .filter((key) => child(data, key) === undefined && child(stringData, key) === undefined)
    .map((key) => missing(["data", key], `in a Secret of the type ${code(String(type))}`));

const VOLUME_SOURCES = [
  "local",
  ...fieldsOf("PersistentVolumeSpec").filter((name) => fieldsOf("Volume").includes(name)),
];

const policyRule: FieldRule = (rule) =>
  ["apiGroups", "resources"].flatMap((name) => {
    if (isSet(rule.nonResourceURLs)) return isSet(rule[name]) ? excluded([name], "`nonResourceURLs`") : NONE;
    return isSet(rule[name]) ? NONE : missing([name]);
  });

const DNS_NAME = formatOf("dns-name");

const crdName: FieldRule = (crd) => {
  const [plural, group] = [textAt(crd, ["spec", "names", "plural"]), textAt(crd, ["spec", "group"])];
  const isRight = !plural || !group || textAt(crd, ["metadata", "name"]) === `${plural}.${group}`;
  return isRight ? NONE : [invalid(["metadata", "name"], "has to be the plural, a dot and the group")];
};

const oneStoredVersion: FieldRule = (spec) =>
  listAt(spec, ["versions"]).filter((version) => child(version, "storage")).length === 1
    ? NONE
    : [invalid(["versions"], "needs exactly one version with `storage: true`")];

/** A CRD has to give each of its fields a type. */
function untypedParts(schema: Value, path: Path): FieldProblem[] {
  const [type, items] = [child(schema, "type"), child(schema, "items")];
  const isFree = child(schema, "x-kubernetes-int-or-string") || child(schema, "x-kubernetes-preserve-unknown-fields");
  if (!type && !isFree) return schema === null ? NONE : [missing([...path, "type"])];
  if (type === "array") return items ? untypedParts(items, [...path, "items"]) : [missing([...path, "items"])];
  const [properties, others] = [childrenOf(child(schema, "properties")), mappingAt(schema, ["additionalProperties"])];
  return [
    ...properties.flatMap(([name, property]) => untypedParts(property, [...path, "properties", name])),
    ...(others ? untypedParts(others, [...path, "additionalProperties"]) : NONE),
  ];
}

export const TYPE_RULES: ReadonlyMap<string, readonly FieldRule[]> = new Map(
  Object.entries<readonly FieldRule[]>({
    ...POD_RULES,
    ...WORKLOAD_RULES,
    ...NETWORK_RULES,
    ConfigMap: [dataKeys("data", "binaryData"), binaryKeys],
    Secret: [dataKeys("data", "stringData"), secretKeys],
    PersistentVolume: [({ spec }) => (spec && !child(spec, "capacity") ? [missing(["spec", "capacity"])] : NONE)],
    PersistentVolumeSpec: [
      ...exactlyOne(...VOLUME_SOURCES),
      wrongIf("local", "needs a `nodeAffinity`", ({ nodeAffinity }) => !nodeAffinity),
    ],
    PersistentVolumeClaimSpec: [
      wrongIf(
        "accessModes",
        "may have no other mode beside `ReadWriteOncePod`",
        (_, own) => listAt(own, []).includes("ReadWriteOncePod") && new Set(listAt(own, [])).size > 1,
      ),
    ],
    VolumeResourceRequirements: [
      ({ requests }) => (requests && !isSet(child(requests, "storage")) ? [missing(["requests", "storage"])] : NONE),
      wrongIf("requests.storage", "has to be more than zero", (_, own) => (parseQuantity(own) ?? 1n) <= 0n),
    ],
    PolicyRule: [policyRule],
    Role: [
      inEach(
        ["rules"],
        wrongIf("nonResourceURLs", "is only for a ClusterRole", () => true),
      ),
    ],
    ClusterRoleBinding: [
      wrongIf("roleRef.kind", "has to be `ClusterRole`", (_, own) => own === "Role"),
      inEach(["subjects"], neededWith("namespace", "kind", "ServiceAccount")),
    ],
    "rbac.v1.Subject": [
      notWith("apiGroup", "kind", "ServiceAccount"),
      wrongIf(
        "name",
        `has to be ${DNS_NAME.description}`,
        ({ kind }, own) => kind === "ServiceAccount" && !DNS_NAME.accepts(String(own)),
      ),
    ],
    "admissionregistration.v1.WebhookClientConfig": exactlyOne("url", "service"),
    CustomResourceDefinition: [crdName],
    CustomResourceDefinitionSpec: [oneStoredVersion],
    CustomResourceValidation: [({ openAPIV3Schema: root }) => (root ? untypedParts(root, ["openAPIV3Schema"]) : NONE)],
  }),
);
