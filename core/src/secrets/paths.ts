/** Where a manifest holds a Secret's data. One that is slightly wrong counts too: that is when it gets shared and reported. */
import { LAST_APPLIED } from "../kinds/keys.ts";
import { overlaps, type Path } from "../value/path.ts";
import { child, isList, isMapping, type Mapping, textAt, type Value } from "../value/value.ts";

/** Any case, and the usual slips, such as `Secrets` and `Secert`. */
const KIND = /s[ecrt]{4,5}s?/.source;
const SECRET_KIND = new RegExp(`^${KIND}$`, "i");
const DATA_FIELD = /^(?:s[a-z]{3,6}[_ -]?)?data$/i;

const NAMES_KIND = new RegExp(`(?:kind\\\\?["']?\\s*:|^kind )\\s*\\\\?["']?${KIND}(?:List)?\\b`, "im");
const OWN_STRING_DATA = /^["']?stringData["']?\s*:/im;
const HAS_DATA = /\b(?:s[a-z]{3,6}[_-]?)?data\\?["']?\s*:/i;

const OPEN_FIELDS = /^(?:apiVersion|kind|type|immutable|sops)$/i;
const OPEN_METADATA = new Set(
  `name generateName namespace uid resourceVersion generation selfLink creationTimestamp deletionTimestamp
   deletionGracePeriodSeconds finalizers ownerReferences managedFields`.split(/\s+/),
);

/** Whether YAML or JSON text, readable or not, speaks of a Secret. Cheap, and true wherever `secretPaths` finds anything. */
export function mentionsSecret(text: string): boolean {
  return NAMES_KIND.test(text) || OWN_STRING_DATA.test(text);
}

export function holdsSecretManifest(text: string): boolean {
  return NAMES_KIND.test(text) && HAS_DATA.test(text);
}

export function isSecretKind(kind: Value | undefined): boolean {
  return typeof kind === "string" && SECRET_KIND.test(kind);
}

export function isDataField(key: string | number | undefined): boolean {
  return typeof key === "string" && DATA_FIELD.test(key);
}

/** In Secrets at any depth, their last-applied copies, and texts that hold a Secret. Empty entries are among them. */
export function secretPaths(root: Value): Path[] {
  const paths: Path[] = [];
  const path: (string | number)[] = [];
  const visit = (value: Value, inSecretList: boolean): void => {
    if (typeof value === "string" && holdsSecretManifest(value)) paths.push([...path]);
    if (!isMapping(value) && !isList(value)) return;
    const isRoot = path.length === 0;
    const isSecret =
      isMapping(value) && (inSecretList || namesSecret(value) || (isRoot && Object.keys(value).some(isStringData)));
    const own = isSecret ? pathsInSecret(value, isRoot || inSecretList) : [];
    for (const inner of own) paths.push([...path, ...inner]);
    for (const [key, item] of isList(value) ? value.entries() : Object.entries(value)) {
      if (own.some(([first]) => first === key) && key !== "metadata") continue;
      path.push(key);
      visit(
        item,
        isList(value) ? inSecretList : key === "items" && /^SecretList$/i.test(textAt(value, ["kind"]) ?? ""),
      );
      path.pop();
    }
  };
  visit(root, false);
  return paths;
}

/** Whether the value at a path is, holds or is a part of a Secret's data. */
export function isSecretAt(root: Value, path: Path): boolean {
  return secretPaths(root).some((secret) => overlaps(secret, path));
}

function isStringData(key: string): boolean {
  return key.toLowerCase() === "stringdata";
}

function namesSecret(value: Mapping): boolean {
  const kind = child(value, "kind") ?? child(value, "Kind") ?? child(child(value, "metadata"), "kind");
  return isSecretKind(kind);
}

/** A manifest gives away only what is known to be harmless. A reference to a Secret, or another group's kind, has other fields. */
function pathsInSecret(secret: Mapping, isManifest: boolean): Path[] {
  const isCore = !textAt(secret, ["apiVersion"])?.includes(".");
  const isWhole = isCore && (isManifest || isMapping(child(secret, "metadata")));
  return Object.entries(secret).flatMap(([key, value]): Path[] => {
    if (key === "metadata" && isMapping(value)) return pathsInMetadata(value).map((path) => [key, ...path]);
    return isDataField(key) || (isWhole && !OPEN_FIELDS.test(key)) ? entryPaths(key, value) : [];
  });
}

function pathsInMetadata(metadata: Mapping): Path[] {
  return Object.entries(metadata).flatMap(([key, value]): Path[] => {
    if (OPEN_METADATA.has(key) || OPEN_FIELDS.test(key)) return [];
    if ((key !== "labels" && key !== "annotations") || !isMapping(value)) return entryPaths(key, value);
    // Data that slipped in here is a mapping, or else follows its empty heading.
    let followsHeading = false;
    return Object.entries(value).flatMap(([name, entry]) => {
      followsHeading ||= entry === null && isDataField(name);
      const isSecret = followsHeading || name === LAST_APPLIED || isMapping(entry) || isStringData(name);
      return isSecret ? entryPaths(name, entry).map((path) => [key, ...path]) : [];
    });
  });
}

/** The names of a Secret's entries are no secret. */
function entryPaths(key: string, value: Value): Path[] {
  return isDataField(key) && isMapping(value) ? Object.keys(value).map((name) => [key, name]) : [[key]];
}
