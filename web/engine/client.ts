import { shallow } from "zustand/shallow";
import { editableFiles, type PageInput } from "../common/input.ts";
import { messageOf } from "../state/notices.ts";
import { useView } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import type { Inventory } from "../worker/overview.ts";
import type { Ask } from "../worker/queries.ts";
import type { RunInputs } from "../worker/source.ts";
import type { Update } from "../worker/worker.ts";
import { WorkerConnection, WorkerStopped } from "./connection.ts";
import { isWorking, usePreview } from "./preview.ts";
import { followRepository } from "./repository.ts";

type Wanted = Omit<RunInputs, "goodRules">;

type Stage = "reading" | "rendering" | "applying";

/** No run depends on these fields of an input. */
const NOT_RUN = new Set("unedited isExample savesValues missing exportOptions ownValues profile hasMerged".split(" "));
const MAX_CHECK_DELAY_MS = 250;

let connection: WorkerConnection | undefined;
/** What the preview shows, or is about to. */
let target: Wanted | undefined;
/** The last text of the open rule set that had no problem. */
let good = { rules: "" };
let catchingUp: Promise<void> | undefined;
/** An inventory comes once, and the run that brought it may be superseded. */
let inventory: Inventory | undefined;
let onFollowing = (): void => {};
const isFollowing = new Promise<void>((resolve) => {
  onFollowing = resolve;
});
let hasCrashed = false;
let checkMs = 0;
let checkTimer: number | undefined;
let patienceTimer: number | undefined;

/** Starts the worker, so that its code loads while the page finds out what to show. */
export function startWorker(): WorkerConnection {
  connection ??= new WorkerConnection(recover);
  return connection;
}

/** Keeps the preview in step with the workspace from now on. */
export function followWorkspace(): void {
  useWorkspace.subscribe(onEdit);
  useView.subscribe(onEdit);
  onEdit();
  onFollowing();
}

/** Asks about the run of what the workspace holds now. */
export const queryWorker: Ask = async (module, name, ...args) => {
  // Sent at once where it can be, so that the worker works while the page renders. The caller may have heard of an edit first.
  if (target) onEdit();
  else await isFollowing;
  while (catchingUp) await catchingUp;
  const { status, failure } = usePreview.getState();
  if (!connection || status === "stopped" || status === "failed") throw new Error(failure ?? "The render was stopped.");
  return connection.query(module, name, args);
};

/** For a query that needs no run, and so also works while the preview is stopped. */
export const askWorker: Ask = async (module, name, ...args) => {
  await isFollowing;
  while (catchingUp) await catchingUp;
  return startWorker().query(module, name, args);
};

/** The rules of one rule set must not stand in for another's. */
export function forgetGoodRules(): void {
  good = { rules: "" };
}

export function restartWorker(): void {
  stop();
  if (target) catchUp(target.input.type === "manifests" ? "reading" : "rendering");
}

/** Ends a render that takes too long. The next edit starts another. */
export function stopWorker(): void {
  usePreview.setState({ status: "stopped" });
  stop();
}

function stop(): void {
  clearTimeout(checkTimer);
  connection?.end();
  connection = undefined;
}

function onEdit(): void {
  followRepository();
  const workspace = useWorkspace.getState();
  const input = target && runsAlike(workspace.input, target.input) ? target.input : workspace.input;
  const { throughLayer, showsUpgrade, dialog } = useView.getState();
  const wanted = { ...workspace, input, showsUpgrade, throughLayer: dialog === "export" ? undefined : throughLayer };
  if (shallow(wanted, target)) return;
  const status = statusOf(wanted);
  target = wanted;
  // A worker hears nothing while it computes. Work that outlasts a fresh start is cancelled by ending the worker.
  if (connection?.isBusy) patienceTimer ??= window.setTimeout(restartWorker, freshStartMs(wanted));
  catchUp(status);
}

function runsAlike(a: PageInput, b: PageInput): boolean {
  return Object.keys({ ...a, ...b }).every((key) => NOT_RUN.has(key) || Reflect.get(a, key) === Reflect.get(b, key));
}

/** Names the slowest step that is still to do. */
function statusOf({ input }: Wanted): Stage {
  const stage = input.type === "manifests" ? "reading" : "rendering";
  return input !== target?.input || !connection || usePreview.getState().status === stage ? stage : "applying";
}

/** A generous guess, for a slow machine. */
function freshStartMs({ input }: Wanted): number {
  const textMs = editableFiles(input).reduce((length, file) => length + file.text.length, 0) / 1_000;
  const packed = input.type === "kustomization" ? input.folder.files : [];
  const folderMs = packed.reduce((length, file) => length + file.base64.length, 0) / 1_000;
  return textMs + folderMs + (input.type === "manifests" ? 3_000 : 6_000);
}

function catchUp(status: Stage): void {
  clearTimeout(checkTimer);
  usePreview.setState({ status, failure: undefined });
  catchingUp ??= runUntilCurrent();
}

/** Has one run under way at a time. Edits made meanwhile are run together, and only the last result is shown. */
async function runUntilCurrent(): Promise<void> {
  while (target) {
    const wanted = target;
    try {
      const overview = await runOnce(wanted);
      if (wanted === target) return show(overview);
    } catch (error) {
      if (!(error instanceof WorkerStopped)) fail(messageOf(error));
      if (!isWorking(usePreview.getState())) break;
    } finally {
      clearTimeout(patienceTimer);
      patienceTimer = undefined;
    }
  }
  catchingUp = undefined;
}

async function runOnce(wanted: Wanted): Promise<Update> {
  const own = good;
  const overview = await startWorker().update({ ...wanted, goodRules: own.rules });
  inventory = overview.inventory ?? inventory;
  if (overview.problems.length === 0) own.rules = wanted.rules;
  return overview;
}

function show(overview: Update): void {
  catchingUp = undefined;
  const last = usePreview.getState();
  // Findings name objects by position, so they mean nothing for another list of objects.
  const checks = inventory?.objects.length === last.inventory?.objects.length ? last.checks : undefined;
  usePreview.setState({ ...overview, inventory, checks, status: "checking", revision: last.revision + 1 });
  // The cards in sight ask first, and slow checks wait for a pause in the typing.
  checkTimer = window.setTimeout(check, Math.min(checkMs + 20, MAX_CHECK_DELAY_MS));
}

async function check(): Promise<void> {
  const { revision } = usePreview.getState();
  const start = performance.now();
  try {
    const checks = await queryWorker("review", "checks");
    checkMs = performance.now() - start;
    if (catchingUp || revision !== usePreview.getState().revision) return;
    hasCrashed = false;
    usePreview.setState({ checks, checkedRevision: revision, status: "ready" });
  } catch (error) {
    if (!(error instanceof WorkerStopped) && !catchingUp) fail(messageOf(error));
  }
}

/** The text lives on this thread, so a new worker can take over. A second crash in a row waits for the user. */
function recover(cause: string): void {
  if (hasCrashed) fail(cause);
  else restartWorker();
  hasCrashed = true;
}

function fail(failure: string): void {
  usePreview.setState({ status: "failed", failure });
  stop();
}
