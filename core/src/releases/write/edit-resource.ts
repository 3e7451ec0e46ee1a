import { operationsBetween, toJsonPatchOperation } from "../../export/json-patch.ts";
import { isSigned, signed } from "../../export/kustomize-patches.ts";
import { withoutUndefined } from "../../export/text.ts";
import { type Path, startsWith } from "../../value/path.ts";
import { removeAt, setAt } from "../../value/update.ts";
import { child, equal, isList, isMapping, listAt, type Mapping, type Value, valueAt } from "../../value/value.ts";
import { formatYaml } from "../../yaml/format.ts";
import { metadataOf, type Resource } from "../discover/resource.ts";
import { type FileObject, folderOf, isInside } from "../repository.ts";

export interface ObjectEdit {
  readonly object: FileObject;
  update(value: Mapping): Mapping;
}

/** A field that differs. A list counts as one field, as it does in a merge patch for a custom kind. */
interface FieldChange {
  readonly path: Path;
  /** Undefined for a removal. */
  readonly value: Value | undefined;
}

function fieldChanges(before: Value | undefined, after: Value | undefined, path: Path = []): FieldChange[] {
  if (equal(before, after)) return [];
  if (!isMapping(before) || !isMapping(after)) return [{ path, value: after }];
  const keys = new Set([...Object.keys(after), ...Object.keys(before)]);
  return [...keys].flatMap((key) => fieldChanges(child(before, key), child(after, key), [...path, key]));
}

function withChanges(root: Mapping, changes: readonly FieldChange[]): Mapping {
  return changes.reduce(
    (value, change) =>
      change.value === undefined ? removeAt(value, change.path) : setAt(value, change.path, change.value),
    root,
  );
}

/** A merge patch removes a field of what it is applied to with a null. */
function asPatch(changes: readonly FieldChange[], target: Mapping): FieldChange[] {
  return changes.map(({ path, value }) => ({
    path,
    value: value ?? (valueAt(target, path) === undefined ? undefined : null),
  }));
}

/**
 * The edits that give a resource a new value. Without an overlay they go where it is written. With one they go into the
 * overlay's own patch file for it, and what that cannot hold goes into patches in the overlay's kustomization.
 */
export function editResource(resource: Resource, wanted: Mapping): ObjectEdit[] {
  const { value, base, overlay } = resource;
  const changes = fieldChanges(value, wanted);
  if (!overlay) return [{ object: base, update: (object) => withChanges(object, changes) }];

  const { kustomization } = overlay;
  const own = resource.patches.filter(({ patch, isShared }) => patch.kustomization === kustomization && !isShared);
  const layer = own.findLast(({ patch: { source } }) => source && isInside(source.file, folderOf(kustomization.file)));
  const earlier = own.filter(({ patch }) => isSigned(patch.inlineEntry));
  const fitsFile = ({ path }: FieldChange): boolean => {
    const present = valueAt(value, path);
    // A copy of the base's list would hide every later change to that.
    const copiesList = isList(present) && present.length > 0 && valueAt(layer?.patch.body, path) === undefined;
    return layer !== undefined && !copiesList && equal(valueAt(layer.after, path), present);
  };
  const [inFile, inline] = [changes.filter(fitsFile), changes.filter((change) => !fitsFile(change))];

  const edits: ObjectEdit[] = [];
  if (layer?.patch.source && inFile.length > 0) {
    edits.push({ object: layer.patch.source, update: (patch) => withChanges(patch, asPatch(inFile, layer.before)) });
  }
  if (inline.length > 0) {
    const before = earlier[0]?.before ?? overlay.value;
    const entries = inlinePatches(before, withChanges(earlier.at(-1)?.after ?? before, inline));
    const replaced = [...earlier.map(({ patch }) => patch.inlineEntry), ...entries];
    const update = (settings: Mapping): Mapping => {
      const others = listAt(settings, ["patches"]).filter((entry) => !replaced.some((each) => equal(each, entry)));
      return withChanges(settings, [
        { path: ["patches"], value: others.length + entries.length > 0 ? [...others, ...entries] : undefined },
      ]);
    };
    edits.push({ object: kustomization, update });
  }
  return edits;
}

/** A merge for mappings, and a JSON patch for lists that the base has too. */
function inlinePatches(before: Mapping, after: Mapping): Mapping[] {
  const changes = fieldChanges(before, after);
  const ofLists = changes.filter(({ path, value }) => isList(value) && listAt(before, path).length > 0);
  const merged = changes.filter((change) => !ofLists.includes(change));
  const operations = ofLists
    .flatMap(({ path, value }) => operationsBetween(valueAt(before, path), value, path))
    .map((operation) => {
      const list = ofLists.find(({ path }) => startsWith(operation.path, path))?.path ?? [];
      const isAppended =
        operation.op === "add" &&
        operation.path.length === list.length + 1 &&
        Number(operation.path.at(-1)) >= listAt(before, list).length;
      return toJsonPatchOperation(isAppended ? { ...operation, path: [...list, "-"] } : operation);
    });

  const { name, namespace } = metadataOf({ value: before });
  const { apiVersion = "", kind = "" } = before;
  const target = withoutUndefined({ kind, name: name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), namespace });
  const bodies = [
    ...(merged.length > 0 ? [withChanges({ apiVersion, kind, metadata: { name } }, asPatch(merged, before))] : []),
    ...(operations.length > 0 ? [operations] : []),
  ];
  return bodies.map((body) => ({ target, patch: signed(`What the rules ask of ${name}`, formatYaml(body)) }));
}
