import { describeObject } from "../../manifest/describe.ts";
import { type EmbeddedFile, embeddedFiles } from "../../manifest/embedded.ts";
import { editedDocuments } from "../../manifest/write.ts";
import { writeEmbedded } from "../../manifest/write-embedded.ts";
import { setAt } from "../../value/update.ts";
import { textAt } from "../../value/value.ts";
import type { Rule } from "../model.ts";
import type { Report } from "./metadata.ts";
import { ObjectState } from "./state.ts";

/** The manifests under one key of a ConfigMap, while the rules run. */
export class EmbeddedState {
  readonly states: readonly ObjectState[];
  /** What the states amount to, and what the ConfigMap holds unless a patch has replaced it. */
  text: string;

  constructor(
    readonly host: ObjectState,
    readonly file: EmbeddedFile,
  ) {
    this.states = file.manifests.map((manifest) => new ObjectState(manifest));
    this.text = file.text;
  }

  /** Puts the states' values into the ConfigMap. Returns false, with a finding, if that cannot be done safely. */
  writeBack(edited: ObjectState, rule: Rule, report: Report): boolean {
    const values = editedDocuments(this.states);
    let text = "";
    for (const section of this.file.sections) {
      const value = values.get(section);
      const written =
        value && section.document ? writeEmbedded(section.text, section.document, value) : { text: section.text };
      if (written.obstacle !== undefined) {
        const message = `“${rule.name}” leaves ${describeObject(edited.manifest)} alone: ${written.obstacle}.`;
        report({ check: "not-edited", object: edited.manifest, rule, message, remedy: EDIT_AT_SOURCE });
        return false;
      }
      text += written.text;
    }
    const path = ["data", this.file.key];
    this.host.writes.push({ path, before: this.text, after: text, rule, keepsEarlier: true });
    this.host.value = setAt(this.host.value, path, text);
    this.text = text;
    return true;
  }
}

export const EDIT_AT_SOURCE = "Make this edit in the template itself, or through the chart's values.";

/** Keeps each ConfigMap's embedded manifests in step with its text. */
export class EmbeddedStates {
  private readonly byHost = new Map<ObjectState, EmbeddedState[]>();

  /** Where a patch has changed a key's text, its manifests are read anew. */
  of(host: ObjectState): readonly EmbeddedState[] {
    if (host.kind !== "ConfigMap") return [];
    const known = this.byHost.get(host) ?? [];
    const isCurrent = ({ file, text }: EmbeddedState): boolean => textAt(host.value, ["data", file.key]) === text;
    const states = embeddedFiles(host.manifest, host.value).map(
      (file) => known.find((state) => state.file.key === file.key && isCurrent(state)) ?? new EmbeddedState(host, file),
    );
    this.byHost.set(host, states);
    return states;
  }
}
