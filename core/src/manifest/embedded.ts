import { memoize } from "../value/memoize.ts";
import { type Mapping, mappingAt } from "../value/value.ts";
import { countBreaks } from "../yaml/lines.ts";
import { readIfValid } from "../yaml/read.ts";
import type { Manifest, Section } from "./model.ts";
import { findObjects } from "./objects.ts";
import { lineOf } from "./position.ts";
import { splitDocuments } from "./split.ts";
import { maskTemplate } from "./template.ts";

/** One key of a ConfigMap's `data` that holds manifests. */
export interface EmbeddedFile {
  readonly key: string;
  readonly text: string;
  readonly sections: readonly Section[];
  readonly manifests: readonly Manifest[];
  /** The kinds of documents that cannot be read, even with their template actions masked. */
  readonly unreadableKinds: readonly { readonly apiVersion: string; readonly kind: string }[];
}

const NONE: readonly EmbeddedFile[] = [];

export function embeddedManifests(configMap: Manifest): Manifest[] {
  return embeddedFiles(configMap).flatMap((file) => file.manifests);
}

/** `value` is the ConfigMap as earlier rules left it. */
export function embeddedFiles(configMap: Manifest, value: Mapping = configMap.value): readonly EmbeddedFile[] {
  const data = configMap.kind === "ConfigMap" && configMap.group === "" ? mappingAt(value, ["data"]) : undefined;
  return data && !configMap.host ? readData(data, configMap) : NONE;
}

const readData = memoize((data: Mapping, host: Manifest): EmbeddedFile[] => {
  const files: EmbeddedFile[] = [];
  let position = 0;
  for (const [key, text] of Object.entries(data)) {
    if (typeof text !== "string" || !text.includes("apiVersion") || !/^kind:|"kind":/m.test(text)) continue;
    const file = readFile(host, key, text, position);
    position += file.manifests.length;
    if (file.manifests.length + file.unreadableKinds.length > 0) files.push(file);
  }
  return files;
});

function readFile(host: Manifest, key: string, text: string, firstPosition: number): EmbeddedFile {
  const sections: Section[] = [];
  const manifests: Manifest[] = [];
  const unreadableKinds: { apiVersion: string; kind: string }[] = [];
  const template = maskTemplate(text);
  let line = lineOf(host, ["data", key]) + 1;
  let offset = 0;

  for (const masked of splitDocuments(template.masked)) {
    const written = text.slice(offset, offset + masked.length);
    const section = { text: written, line, document: readIfValid(masked, { unmasked: written }) };
    sections.push(section);
    offset += masked.length;
    line += countBreaks(written);

    if (!section.document) {
      const [apiVersion, kind] = ["apiVersion", "kind"].map(
        (field) => new RegExp(`^${field}: *["']?([\\w./-]+)`, "m").exec(written)?.[1],
      );
      if (apiVersion && kind) unreadableKinds.push({ apiVersion, kind });
      continue;
    }
    for (const identity of findObjects(section.document.value).objects) {
      // Many programs have a configuration file with `apiVersion` and `kind`. Those have neither of these.
      if (
        identity.apiVersion === "" ||
        !(Object.hasOwn(identity.value, "metadata") || Object.hasOwn(identity.value, "spec"))
      )
        continue;
      const embeddedAt = { key, position: firstPosition + manifests.length };
      manifests.push({
        ...identity,
        index: host.index,
        file: host.file,
        source: host.source,
        section,
        host,
        embeddedAt,
      });
    }
  }
  return { key, text, sections, manifests, unreadableKinds };
}
