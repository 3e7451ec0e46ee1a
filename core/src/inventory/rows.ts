import type { KindCatalog } from "../kinds/catalog.ts";
import { type Place, placePath } from "../kinds/place.ts";
import { displayName } from "../manifest/describe.ts";
import type { Input, Manifest } from "../manifest/model.ts";
import { namespaceOf, textAsTyped } from "../rules/filter.ts";
import type { Change, Outcome } from "../rules/outcome.ts";
import type { Run } from "../run/run.ts";
import { DOTS } from "../secrets/masker.ts";
import { holdsSecretManifest, isSecretAt, isSecretKind } from "../secrets/paths.ts";
import { toJson } from "../value/json.ts";
import { getOrCreate } from "../value/maps.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import { equal, type Mapping, mappingAt } from "../value/value.ts";
import type { Metadata, MetadataMaps, MetadataRow, SelectorUse } from "./model.ts";
import { findSelectorUses } from "./selector-uses.ts";

/** What holds whatever the rules are, and each object's last rows. One that comes out the same keeps its very rows. */
const inputState = memoize((input: Input, catalog: KindCatalog, namespace: string | undefined) => {
  const objects = input.objects.map((manifest) => ({ manifest, value: manifest.value }));
  return {
    uses: findSelectorUses(objects, catalog, namespace),
    last: new Map<Manifest, { value: Mapping; rows: readonly MetadataRow[] }>(),
  };
});

/** A row for each object and each pod template, as the rules leave them. */
export function metadataOf(run: Run): Metadata {
  const { input, catalog, context, outcomes } = run;
  const { uses: before, last } = inputState(input, catalog, context.namespace);
  const mayMoveSelectors = ({ place, path }: Change): boolean =>
    !place || place.name === "selectors" || before.keys.has(String(path.at(-1)));
  const after = before.after(outcomes.filter(({ changes }) => changes.some(mayMoveSelectors)));
  const masked = new Map<string, string>();
  const mask = (text: string): string =>
    getOrCreate(masked, text, () => (holdsSecretManifest(text) ? DOTS : run.mask(text)));

  function entriesAt(manifest: Manifest, value: Mapping, path: Path): Map<string, string> {
    const [entries, object] = [new Map<string, string>(), { ...manifest, manifest, value }];
    for (const [key, entry] of Object.entries(mappingAt(value, path) ?? {})) {
      if (entry === null) continue;
      const isSecret = isSecretKind(manifest.kind) && isSecretAt(value, [...path, key]);
      const text = typeof entry === "string" ? entry : (textAsTyped(object, [...path, key], entry) ?? toJson(entry));
      entries.set(key, isSecret ? DOTS : mask(text));
    }
    return entries;
  }

  function rowsOf({ manifest, value }: Outcome): MetadataRow[] {
    const object = { group: manifest.group, kind: manifest.kind, manifest, value };
    const mapsAt = (root: Mapping, { labels, annotations }: Place): MetadataMaps => ({
      labels: labels && entriesAt(manifest, root, labels),
      annotations: annotations && entriesAt(manifest, root, annotations),
    });
    return catalog.placesOf(object).flatMap((place) => {
      if (place.name !== "object" && place.name !== "pods") return [];
      const { index, kind } = manifest;
      const path = placePath(place);
      return {
        ...{ index, kind, namespace: namespaceOf(object, context) ?? null, name: displayName(manifest) },
        ...{ place: place.name, path, ...mapsAt(value, place) },
        ...(value !== manifest.value && { before: mapsAt(manifest.value, place) }),
        ...selectorsOn(before.on(index, path), after.on(index, path)),
      };
    });
  }

  function currentRows(outcome: Outcome): readonly MetadataRow[] {
    const { manifest, value } = outcome;
    const known = last.get(manifest);
    const hasSameSelectors = ({ index, path, selectedBy }: MetadataRow): boolean =>
      selectedBy === after.on(index, path);
    if (known && equal(known.value, value) && known.rows.every(hasSameSelectors)) return known.rows;
    const rows = rowsOf(outcome);
    last.set(manifest, { value, rows });
    return rows;
  }

  const rows: MetadataRow[] = [];
  for (const outcome of outcomes) rows.push(...currentRows(outcome));
  return { rows, selectors: after.counts };
}

function selectorsOn(
  before: readonly SelectorUse[],
  selectedBy: readonly SelectorUse[],
): Pick<MetadataRow, "selectedBy" | "lostBy"> {
  if (before === selectedBy) return { selectedBy };
  const remaining = new Set(selectedBy.flatMap(({ owners }) => owners));
  const lostBy = before
    .map((use) => ({ ...use, owners: use.owners.filter((owner) => !remaining.has(owner)) }))
    .filter(({ owners }) => owners.length > 0);
  return { selectedBy, lostBy };
}
