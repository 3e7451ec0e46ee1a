import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { code, count, enumerate, shellQuote } from "../findings/words.ts";
import type { ChartPatch, PatchedFile } from "../helm-values/chart-patch/model.ts";
import type { ValuesPlan } from "../helm-values/plan/plan.ts";
import { formatSnippet } from "../helm-values/plan/snippet.ts";
import { type Export, type ExportNote, note, warning } from "./model.ts";

export const CHART_PATCH = "chart-patch";

const CONTEXT_LINES = 3;

const MAX_NAMED = 3;

/** The changed lines of a file, each after its sign. */
export function hunksOf({ before = "", after = "" }: Partial<PatchedFile>): StructuredPatchHunk[] {
  return structuredPatch("", "", before, after, undefined, undefined, { context: CONTEXT_LINES }).hunks.map(
    joinAdditions,
  );
}

/** A block that is added before a helper's `{{- end }}` ends in that line too, and a diff would split it there. */
function joinAdditions(hunk: StructuredPatchHunk): StructuredPatchHunk {
  const lines = [...hunk.lines];
  for (let at = 1; at < lines.length - 1; at++) {
    const [previous = "", line = "", next = "", after = ""] = lines.slice(at - 1, at + 3);
    const isSplit = previous.startsWith("+") && line.startsWith(" ") && next === `+${line.slice(1)}`;
    if (isSplit && !after.startsWith("\\")) lines.splice(at, 2, next, line);
  }
  // `patch` takes more context after a hunk than before it for the start of a file.
  const end = lines.findLastIndex((line) => /^[+-]/.test(line)) + 1;
  const surplus = Math.max(0, lines.slice(end).filter((line) => line.startsWith(" ")).length - CONTEXT_LINES);
  if (surplus > 0) lines.length = end + CONTEXT_LINES;
  return { ...hunk, lines, oldLines: hunk.oldLines - surplus, newLines: hunk.newLines - surplus };
}

function formatFileDiff(file: Partial<PatchedFile>): string {
  const [oldFileName, newFileName] = [
    file.oldPath ? `a/${file.oldPath}` : "/dev/null",
    file.path ? `b/${file.path}` : "/dev/null",
  ];
  const headers = { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined };
  return formatPatch({ ...headers, hunks: hunksOf(file) }, FILE_HEADERS_ONLY);
}

/**
 * A plain unified diff, in which a file that moves is removed and added. Git's own format could name a move, but its paths
 * count from the root of a repository, so `git apply` in a chart's folder would skip every file without a word.
 */
function formatChartPatch(files: readonly PatchedFile[]): string {
  return files
    .flatMap(({ oldPath, path, before, after }): Partial<PatchedFile> | Partial<PatchedFile>[] =>
      oldPath === undefined || oldPath === path
        ? { oldPath, path, before, after }
        : [
            { oldPath, before },
            { path, after },
          ],
    )
    .map(formatFileDiff)
    .join("");
}

/** `folder` is where the commands assume the two files to be, as seen from the chart's folder. */
export function exportChartPatch(patch: ChartPatch, folder: string): Export {
  const values = { path: "values.yaml", text: formatSnippet(patch.plan) };
  const useValues = {
    title: "Give Helm the values after your own",
    command: `-f ${shellQuote(`${folder}/values.yaml`)}`,
  };
  const notes = notesOn(patch);
  if (patch.files.length === 0) {
    return {
      files: [values, { path: "chart.patch", text: "" }],
      steps: patch.plan.reached > 0 ? [useValues] : [],
      notes,
    };
  }
  const apply = `git apply ${shellQuote(`${folder}/chart.patch`)}`;
  return {
    files: [{ path: "chart.patch", text: formatChartPatch(patch.files) }, values],
    steps: [
      {
        title: "Apply the patch in the chart's folder, which for an archive you unpack first. `patch -p1` reads it too",
        command: apply,
      },
      useValues,
    ],
    notes,
  };
}

/** A sentence on what the patch gains, and its values with each key's part in the patch named. */
export function describeChartPatch({ files, keys, plan, reachedBefore }: ChartPatch): {
  summary: string;
  plan: ValuesPlan;
} {
  const whyEmpty =
    plan.reached === plan.wanted ? "the rules need no key that the chart lacks" : "no edit was found that reaches more";
  const summary =
    files.length === 0
      ? `The patch is empty: ${whyEmpty}.`
      : `The patch changes ${count(files.length, "file")}, and lets values make ${count(plan.reached - reachedBefore, "more change")}.`;
  const described = plan.keys.map((planned) => {
    const patched = keys.find(({ key }) => key === planned.key);
    const part = patched?.isNew ? "new key" : `${patched?.reaches.length} through the patch`;
    return patched ? { ...planned, summary: `${planned.summary} (${part})` } : planned;
  });
  return { summary, plan: { ...plan, keys: described } };
}

function notesOn({ files, keys, movedCrds, needMovedCrds }: ChartPatch): ExportNote[] {
  const wired = keys.filter(({ isNew }) => !isNew).map(({ key }) => code(key));
  const subcharts = new Set(files.flatMap(({ path }) => /^charts\/[^/]+/.exec(path)?.[0] ?? []));
  const notes = [
    movedCrds > 0 &&
      warning(
        `The patch moves ${count(movedCrds, "object")} from \`crds/\` into templates. Helm then upgrades them, and no longer installs them before the rest of the chart. ` +
          "Where they are installed already, Helm must be made their owner, with `helm upgrade --take-ownership`. " +
          "`helm uninstall` then deletes each CRD, and with it every object of its kind, unless it has the annotation `helm.sh/resource-policy: keep`. A rule can add that.",
      ),
    needMovedCrds.length > 0 &&
      warning(
        `A first install of the patched chart fails on a cluster that lacks the moved CRDs, because of ${enumerate(needMovedCrds, MAX_NAMED)}. Apply the CRDs before it.`,
      ),
    wired.length > 0 && note(`Whoever sets ${enumerate(wired)} already will find those entries on more objects.`),
    subcharts.size > 0 &&
      note(
        `The patch edits ${enumerate([...subcharts].map(code))}. \`helm dependency update\` undoes that, so take those edits to the subchart's own source.`,
      ),
    note(
      "The patch covers the objects that your values render. Objects that they leave switched off are out of scope.",
    ),
  ];
  return notes.filter((each) => each !== false);
}
