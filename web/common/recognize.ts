import type { SourceFile } from "#core/manifest/model.ts";
import { isLink } from "#core/share/link.ts";

/** Values files name kinds too, but not together with an `apiVersion` at their top. */
export function isManifest(text: string): boolean {
  const hasTopKey = (key: string): boolean => new RegExp(`^(?:\\{\\s*| {0,4}(?="))?"?${key}"?:`, "m").test(text);
  return hasTopKey("apiVersion") && (hasTopKey("kind") || /^\s*\{/.test(text));
}

/** Whether text in the place of manifests is values, which were opened before their chart. */
export function areValues(files: readonly SourceFile[]): boolean {
  const isValues = ({ text }: SourceFile): boolean =>
    /^[\w-]+:(\s|$)/m.test(text) && !/^["']?(apiVersion|kind|metadata)["']?:/m.test(text) && !isManifest(text);
  return files.length > 0 && files.every(isValues);
}

/** A ClusterRole has `rules` at its top too, but beside a `kind`. A chart's values may too, but beside keys of their own. */
export function isRuleFile(text: string, mayBeValues: boolean): boolean {
  if (!/^(rules|layers):/m.test(text) || /^["']?(kind|apiVersion)\b/m.test(text)) return false;
  if (!mayBeValues) return true;
  const hasOtherKeys = /^(?!(?:version|rules|layers|customPlaces):)[\w-]+:/m.test(text);
  return !hasOtherKeys && /\b(labels|annotations|patch|jsonPatch|require):/.test(text);
}

export function isPastedLink(text: string): boolean {
  return /^\s*https?:\S+\s*$/.test(text) && isLink(text.trim());
}

/** A chart's values can have `commonLabels` too, so there it must say its kind. */
export function isKustomization(text: string, needsKind: boolean): boolean {
  const kind = /^kind: *["']?(\w+)/m.exec(text)?.[1];
  const mayBeOne = kind === undefined ? !needsKind : kind === "Kustomization" || kind === "Component";
  return mayBeOne && /^(commonLabels|labels|commonAnnotations|patches\w*):/m.test(text) && !/^---/m.test(text.slice(3));
}
