import { ruleName } from "../../findings/words.ts";
import type { Place } from "../../kinds/place.ts";
import { describeObject } from "../../manifest/describe.ts";
import { type EmbeddedFile, embeddedFiles } from "../../manifest/embedded.ts";
import type { Section } from "../../manifest/model.ts";
import { findObjects } from "../../manifest/objects.ts";
import { editedDocuments } from "../../manifest/write.ts";
import { dependsOnTemplate, writeEmbedded } from "../../manifest/write-embedded.ts";
import { formatPath, startsWith } from "../../value/path.ts";
import { setAt } from "../../value/update.ts";
import { textAt, type Value } from "../../value/value.ts";
import { metadataMaps, type RuleMatcher } from "../filter.ts";
import type { Rule } from "../model.ts";
import type { ReportFinding } from "./metadata.ts";
import { ObjectState } from "./state.ts";

/** The manifests under one key of a ConfigMap, while the rules run. */
export class EmbeddedState {
  readonly states: readonly ObjectState[];
  /** What the states amount to, and what the ConfigMap holds unless a patch has replaced it. */
  text: string;
  private readonly written = new Map<Section, { value: Value; text: string }>();

  constructor(
    readonly host: ObjectState,
    readonly file: EmbeddedFile,
  ) {
    this.states = file.manifests.map((manifest) => new ObjectState(manifest));
    this.text = file.text;
  }

  /** Puts the states' values into the ConfigMap. Returns false, with a finding, if that cannot be done safely. */
  writeBack(edited: ObjectState, rule: Rule, report: ReportFinding): boolean {
    const values = editedDocuments(this.states);
    let text = "";
    for (const section of this.file.sections) {
      const value = values.get(section);
      const known = this.written.get(section);
      if (!value || !section.document || known?.value === value) {
        text += (value && known?.text) || section.text;
        continue;
      }
      const written = writeEmbedded(section.text, section.document, value);
      if (written.failure !== undefined) {
        const message = `${ruleName(rule, "Rule")} leaves ${describeObject(edited.manifest)} alone: ${written.failure}.`;
        report({ check: "not-edited", object: edited.manifest, rule, message, remedy: EDIT_AT_SOURCE });
        return false;
      }
      this.written.set(section, { value, text: written.text });
      text += written.text;
    }
    const path = ["data", this.file.key];
    this.host.writes.push({ path, before: this.text, after: text, rule, keepsEarlier: true });
    this.host.value = setAt(this.host.value, path, text);
    this.text = text;
    return true;
  }

  /** A document that cannot be read shows only its kind, so that is all that the rule's filters are asked about. */
  reportUnreadable(rule: Rule, matcher: RuleMatcher, report: ReportFinding): void {
    const { host, file } = this;
    const objects = findObjects(file.unreadableKinds).objects.map((identity) => ({
      ...identity,
      manifest: host.manifest,
    }));
    const wanted = objects.find((object) =>
      matcher.match.some(([first]) => first?.key !== "kinds" || first.holds(object)),
    );
    if (!wanted) return;
    report({
      check: "not-edited",
      object: host.manifest,
      rule,
      path: ["data", file.key],
      message: `${ruleName(rule, "Rule")} leaves the ${wanted.kind} in ${file.key} of ${describeObject(host.manifest)} alone: its template cannot be read as YAML.`,
      remedy: EDIT_AT_SOURCE,
    });
  }
}

const EDIT_AT_SOURCE = "Make this edit in the template itself, or through the chart's values.";

/** An operation that found nothing to do in a template may still have had something to do, once the template has run. */
export function reportUncertain(
  { manifest, writes }: ObjectState,
  rule: Rule,
  places: readonly Place[],
  report: ReportFinding,
): void {
  const { text, document } = manifest.section;
  if (!document || !text.includes("{{")) return;
  for (const { field, path: map } of metadataMaps(places)) {
    for (const operation of rule[field]) {
      const path = [...map, "from" in operation ? operation.from : operation.key];
      const wasDone = writes.some((write) => startsWith(write.path, [...map, operation.key]));
      if (wasDone || !dependsOnTemplate(text, document, [...manifest.root, ...path])) continue;
      const message = `${ruleName(rule, "Rule")} leaves \`${formatPath(path)}\` of ${describeObject(manifest)} alone: only running the template tells whether it is there.`;
      report({ check: "not-edited", object: manifest, rule, path, message, remedy: EDIT_AT_SOURCE });
    }
  }
}

/** Keeps each ConfigMap's embedded manifests in step with its text. */
export class EmbeddedStates {
  private readonly byHost = new Map<ObjectState, EmbeddedState[]>();

  /** Where a patch has changed a key's text, its manifests are read again. */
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
