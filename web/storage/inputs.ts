import type { SourceFile } from "#core/manifest/index.ts";
import type { PackedChart } from "#core/share/index.ts";
import { memoize } from "#core/value/index.ts";
import {
  type FlatInputs,
  flatten,
  leavingOut,
  unflatten,
  withoutDeployed,
  withoutValues,
} from "../common/flat-input.ts";
import { hasText, type Inputs, isUneditedExample } from "../common/input.ts";
import { areValues } from "../common/recognize.ts";
import { askWorker } from "../engine/client.ts";
import { notify } from "../state/notices.ts";
import { putInputs, REPLACED_TOPIC, type Snapshot, useSnapshots } from "../state/replace.ts";
import { whileOpening } from "../state/view.ts";
import { loadInputs } from "./browser-storage.ts";
import { asSaved, switchTo } from "./rule-sets.ts";

/** What may be stored readable, for a later visit. It names what it lacks. */
export async function harmlessPart(inputs: Inputs): Promise<FlatInputs> {
  // The address of a chart's repository can hold credentials.
  const { repository, shownRelease: _release, exportOptions: _options, ...all } = flatten(inputs);
  if (repository) return leavingOut(all, "repository");
  let flat: FlatInputs = all;
  const isExampleAlone =
    isUneditedExample(inputs.input) && !(flat.againstChart ?? flat.againstValues ?? flat.ownValues);
  if (!flat.savesValues && !isExampleAlone) {
    const [chart, againstChart] = await Promise.all(
      [flat.chart, flat.againstChart].map((each) => each && bareChart(each)),
    );
    flat = withoutValues({ ...flat, chart, againstChart });
  }
  if (await holdSecrets(flat.files)) {
    const part = areValues(flat.files ?? []) ? "values" : "manifests";
    flat = flat.chart ? { ...flat, files: undefined } : leavingOut({ ...flat, files: undefined }, part);
  }
  if (await holdSecrets(flat.against)) flat = withoutDeployed(flat);
  if (!flat.chart && (await holdSecrets(flat.unedited))) {
    // With no deployed state, it is all that the edits could be compared with.
    const wasNeeded = flat.files && !flat.against && !flat.againstChart;
    flat = { ...(wasNeeded ? leavingOut(flat, "against") : flat), unedited: undefined };
  }
  return flat;
}

/** Keeps an answer of the worker, but asks again after a failure. */
function remembered<Key extends object, Answer>(ask: (key: Key) => Promise<Answer>): (key: Key) => Promise<Answer> {
  const answerOf = memoize((_key: Key): { answer?: Answer } => ({}));
  return async (key) => (answerOf(key).answer ??= await ask(key));
}

const bareChart = remembered(async (chart: PackedChart) => (await askWorker("chart", "bareChart", chart)) ?? chart);
const askForSecrets = remembered((files: readonly SourceFile[]) => askWorker("share", "holdSecrets", files));

async function holdSecrets(files: readonly SourceFile[] = []): Promise<boolean> {
  return hasText(files) && (files.some((file) => areValues([file])) || askForSecrets(files));
}

/** Brings back replaced inputs, with their rule set. The present ones become a snapshot in turn. */
export async function bringBack(snapshot: Snapshot): Promise<void> {
  const { id, label, ruleSet } = snapshot;
  const inputs = snapshot.inputs ?? (await whileOpening(loadInputs(id).then((flat) => flat && unflatten(flat))));
  useSnapshots.setState((snapshots) => snapshots.filter((other) => other !== snapshot), true);
  if (!inputs) {
    notify({ tone: "warning", message: `This browser no longer has \`${label}\`.` });
    return;
  }
  putInputs(inputs, ruleSet && switchTo(asSaved(ruleSet)));
  notify({ topic: REPLACED_TOPIC, message: `Brought back \`${label}\`.` });
}
