import { useEffect } from "react";
import { create } from "zustand";
import { count } from "#core/findings/index.ts";
import { WELL_KNOWN_KEYS, wellKnownKey } from "#core/kinds/index.ts";
import type { MetadataField } from "#core/rules/index.ts";
import type { Suggestion } from "../common/suggestion.ts";
import { queryWorker } from "../engine/client.ts";
import { usePreview } from "../engine/preview.ts";
import type { KeysInUse } from "../worker/rule-form/suggestions.ts";

/** What the key and value fields suggest: the input's own words, and the well-known ones. */
export interface KeySuggestions {
  readonly keys: readonly Suggestion[];
  readonly valuesOf: (key: string) => Suggestion[];
}

const useSuggestionStore = create<Record<MetadataField, KeySuggestions>>(() => ({
  labels: suggestionsFor("labels", new Map()),
  annotations: suggestionsFor("annotations", new Map()),
}));

export function useKeySuggestions(field: MetadataField): KeySuggestions {
  return useSuggestionStore((byField) => byField[field]);
}

/** Asks again when the manifests change, and not for each edit of the rules. */
export function useKeySuggestionUpdates(): void {
  const inventory = usePreview((preview) => preview.inventory);
  useEffect(() => {
    if (!inventory) return;
    queryWorker("form", "keysInUse").then(
      ({ labels, annotations }) =>
        useSuggestionStore.setState({
          labels: suggestionsFor("labels", labels),
          annotations: suggestionsFor("annotations", annotations),
        }),
      // The preview reports an engine that fails, and the fields work without suggestions.
      () => undefined,
    );
  }, [inventory]);
}

function suggestionsFor(field: MetadataField, inUse: KeysInUse): KeySuggestions {
  const totals = [...inUse].map(([key, values]) => [key, [...values.values()].reduce((a, b) => a + b, 0)] as const);
  const known = WELL_KNOWN_KEYS.filter(({ key, fields }) => fields.includes(field) && !key.endsWith("*"));
  return {
    keys: [...counted(totals), ...known.map(({ key, tool }) => ({ text: key, detail: tool }))],
    valuesOf(key) {
      const { values = [], tool = "" } = wellKnownKey(key) ?? {};
      return [...values.map((text) => ({ text, detail: tool })), ...counted([...(inUse.get(key) ?? [])])];
    },
  };
}

function counted(tallies: readonly (readonly [string, number])[]): Suggestion[] {
  return tallies
    .filter(([text]) => text !== "")
    .sort(([, a], [, b]) => b - a)
    .map(([text, objects]) => ({ text, detail: count(objects, "object") }));
}
