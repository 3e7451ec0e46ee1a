import { useEffect } from "react";
import { create } from "zustand";
import { count } from "#core/findings/words.ts";
import { WELL_KNOWN_KEYS, wellKnownKey } from "#core/kinds/well-known.ts";
import type { MetadataField } from "#core/rules/model.ts";
import { ask } from "../engine/client.ts";
import { usePreview } from "../engine/preview.ts";
import type { KeysInUse } from "./engine/suggestions.ts";
import type { Suggestion } from "./suggestion.ts";

/** What the key and value fields suggest: the input's own words, and the well-known ones. */
export interface Vocabulary {
  readonly keys: readonly Suggestion[];
  readonly valuesOf: (key: string) => Suggestion[];
}

const useVocabularies = create<Record<MetadataField, Vocabulary>>(() => ({
  labels: vocabularyOf("labels", new Map()),
  annotations: vocabularyOf("annotations", new Map()),
}));

export function useVocabulary(field: MetadataField): Vocabulary {
  return useVocabularies((vocabularies) => vocabularies[field]);
}

/** Asks anew when the manifests change, and not for each edit of the rules. */
export function useVocabularyUpdates(): void {
  const inventory = usePreview((preview) => preview.inventory);
  useEffect(() => {
    if (!inventory) return;
    ask("form", "keysInUse").then(
      ({ labels, annotations }) =>
        useVocabularies.setState({
          labels: vocabularyOf("labels", labels),
          annotations: vocabularyOf("annotations", annotations),
        }),
      // The preview reports an engine that fails, and the fields work without suggestions.
      () => undefined,
    );
  }, [inventory]);
}

function vocabularyOf(field: MetadataField, inUse: KeysInUse): Vocabulary {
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
