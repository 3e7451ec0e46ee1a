import type { SourceFile } from "#core/manifest/model.ts";
import { mayHoldSecrets } from "#core/secrets/paths.ts";
import type { LeftOut } from "#core/share/inputs.ts";
import { areValues } from "../common/recognize.ts";
import { bareCharts, hasValues, type Inputs, isUneditedExample } from "../common/workspace.ts";
import { queryWorker } from "../engine/client.ts";
import { missingTopic, notify } from "../state/notices.ts";
import { putInputs, REPLACED_TOPIC, type Snapshot, useSnapshots } from "../state/replace.ts";
import { whileOpening } from "../state/view.ts";
import { NO_VALUES } from "../state/workspace.ts";
import { loadInputs } from "./browser-storage.ts";
import type { SavedInputs } from "./format.ts";
import { asSaved, switchTo } from "./rule-sets.ts";

export const UNSAVED_TOPIC = "unsaved inputs";

const WHY_MISSING: Record<LeftOut, string> = {
  against: "The deployed state held Secret values, so it was not saved. Give it again under “Cluster”.",
  repository: "A repository is never saved in the browser, since it can hold passwords. Open its folder again.",
  values: "Your values were not saved, since “Save values” was not ticked. Paste or open them again.",
};

/** What may be stored of the inputs. Undefined where the manifests hold Secret values, since nothing is of use then. */
export async function storable(all: Inputs): Promise<SavedInputs | undefined> {
  let inputs = all;
  const leftOut: LeftOut[] = [];
  if (all.repository) return { inputs: { ...all, repository: undefined }, leftOut: ["repository"] };
  if (areValues(all.files)) {
    inputs = { ...inputs, files: [], unedited: undefined };
    leftOut.push("values");
  } else if (await holdSecrets(all.files)) {
    if (!all.chart) return undefined;
    inputs = { ...inputs, files: [] };
  }
  if (await holdSecrets(all.against)) {
    inputs = { ...inputs, against: [] };
    leftOut.push("against");
  }
  if (!all.chart && (await holdSecrets(inputs.unedited ?? []))) inputs = { ...inputs, unedited: [] };
  const hasExampleValues = isUneditedExample(all) && !all.againstValues;
  if ((all.chart || all.againstChart) && !all.savesValues && !hasExampleValues) {
    inputs = {
      ...inputs,
      ...NO_VALUES,
      ...bareCharts(all),
      againstValues: undefined,
      unedited: all.chart ? undefined : inputs.unedited,
    };
    if (hasValues(all)) leftOut.push("values");
  }
  return { inputs, leftOut };
}

async function holdSecrets(files: readonly SourceFile[]): Promise<boolean> {
  return files.some(({ text }) => mayHoldSecrets(text)) && queryWorker("share", "holdSecrets", files);
}

/** Says what saved inputs come back without. */
export function notifyMissing(leftOut: readonly LeftOut[]): void {
  for (const part of leftOut) notify({ topic: missingTopic(part), sticky: true, message: WHY_MISSING[part] });
}

/** Brings back replaced inputs, with their rule set. The present ones become a snapshot in turn. */
export async function bringBack(snapshot: Snapshot): Promise<void> {
  const { id, label, inputs, ruleSet } = snapshot;
  const saved = inputs ? { inputs, leftOut: [] } : await whileOpening(loadInputs(id));
  useSnapshots.setState((snapshots) => snapshots.filter((other) => other !== snapshot), true);
  if (!saved) {
    notify({ tone: "warning", message: `This browser no longer has \`${label}\`.` });
    return;
  }
  putInputs(saved.inputs, ruleSet && switchTo(asSaved(ruleSet)));
  notify({ topic: REPLACED_TOPIC, message: `Brought back \`${label}\`.` });
  notifyMissing(saved.leftOut);
}
