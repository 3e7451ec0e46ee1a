import { shallow } from "zustand/shallow";
import { messageOf } from "../state/notices.ts";
import { useView } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Connection, Ended } from "./connection.ts";
import type { Inventory, Overview } from "./overview.ts";
import { usePreview } from "./preview.ts";
import type { Answer, Arguments, Inputs, ModuleName, QueryName } from "./protocol.ts";

type Wanted = Omit<Inputs, "goodRules">;

const LONGEST_CHECK_DELAY_MS = 250;

let connection: Connection | undefined;
/** What the preview shows, or is about to. */
let target: Wanted | undefined;
let goodRules = "";
let catchingUp: Promise<void> | undefined;
/** An inventory comes once, and the run that brought it may be superseded. */
let inventory: Inventory | undefined;
let hasCrashed = false;
let checkMs = 0;
let checkTimer: number | undefined;
let patienceTimer: number | undefined;

/** Starts the worker, so that its code loads while the page finds out what to show. */
export function warmUp(): Connection {
  connection ??= new Connection(recover);
  return connection;
}

/** Keeps the preview in step with the workspace from now on. */
export function followWorkspace(): void {
  useWorkspace.subscribe(onEdit);
  useView.subscribe(onEdit);
  onEdit();
}

/** Calls a function of a query module on the run of what the workspace holds now. Rejects with what it throws. */
export async function ask<M extends ModuleName, N extends QueryName<M>>(
  module: M,
  name: N,
  ...args: Arguments<M, N>
): Promise<Answer<M, N>> {
  while (catchingUp) await catchingUp;
  if (!target || !connection) throw new Error(usePreview.getState().failure ?? "The preview is not ready yet.");
  return connection.send({ type: "query", module, name, args });
}

export function restart(): void {
  stop();
  if (target) catchUp("reading");
}

function stop(): void {
  connection?.end();
  connection = undefined;
}

function onEdit(): void {
  const { profile: _profile, isExample: _isExample, ...workspace } = useWorkspace.getState();
  const { throughLayer, dialog } = useView.getState();
  const wanted = { ...workspace, throughLayer: dialog === "export" ? undefined : throughLayer };
  if (shallow(wanted, target)) return;
  const isReading = wanted.files !== target?.files || usePreview.getState().status === "reading";
  target = wanted;
  // A worker hears nothing while it computes. Work that outlasts a fresh start is cancelled by ending the worker.
  if (connection?.isBusy) patienceTimer ??= window.setTimeout(restart, freshStartMs(wanted));
  catchUp(isReading ? "reading" : "applying");
}

/** A generous guess, for a slow machine. */
function freshStartMs({ files }: Wanted): number {
  return 3_000 + files.reduce((length, file) => length + file.text.length, 0) / 1_000;
}

function catchUp(status: "reading" | "applying"): void {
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
      if (!(error instanceof Ended)) fail(messageOf(error));
      if (usePreview.getState().status === "failed") break;
    } finally {
      clearTimeout(patienceTimer);
      patienceTimer = undefined;
    }
  }
  catchingUp = undefined;
}

async function runOnce(wanted: Wanted): Promise<Overview> {
  const overview = await warmUp().update<Overview>({ ...wanted, goodRules });
  inventory = overview.inventory ?? inventory;
  if (overview.problems.length === 0) goodRules = wanted.rules;
  return overview;
}

function show(overview: Overview): void {
  catchingUp = undefined;
  const last = usePreview.getState();
  // Findings name objects by position, so they mean nothing for another list of objects.
  const checks = inventory?.objects.length === last.inventory?.objects.length ? last.checks : undefined;
  usePreview.setState({ ...overview, inventory, checks, status: "checking", revision: last.revision + 1 });
  // The cards in sight ask first, and slow checks wait for a pause in the typing.
  checkTimer = window.setTimeout(check, Math.min(checkMs + 20, LONGEST_CHECK_DELAY_MS));
}

async function check(): Promise<void> {
  const { revision } = usePreview.getState();
  const start = performance.now();
  try {
    const checks = await ask("review", "checks");
    checkMs = performance.now() - start;
    if (catchingUp || revision !== usePreview.getState().revision) return;
    hasCrashed = false;
    usePreview.setState({ checks, checkedRevision: revision, status: "ready" });
  } catch (error) {
    if (!(error instanceof Ended) && !catchingUp) fail(messageOf(error));
  }
}

/** The text lives on this thread, so a new worker can take over. A second crash in a row waits for the user. */
function recover(cause: string): void {
  if (hasCrashed) fail(cause);
  else restart();
  hasCrashed = true;
}

function fail(failure: string): void {
  clearTimeout(checkTimer);
  usePreview.setState({ status: "failed", failure });
  stop();
}
