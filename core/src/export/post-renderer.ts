import { shellQuote } from "../helm/command.ts";
import { SNIPPET_FILE } from "../helm/snippet.ts";
import { formatYaml } from "../yaml/format.ts";
import { editsOf } from "./edits.ts";
import type { Export, ExportFile, ExportNote, ExportRequest } from "./model.ts";
import { about, editedCrdFiles, editedHooks, editedRenamed, planNotes } from "./notes.ts";
import { upgradeCommand } from "./release.ts";
import { restRules } from "./rest-rules.ts";
import { comment, SIGNATURE, slug } from "./text.ts";

const SCRIPT = "post-render.sh";

const NEEDS_KUBESTAMP: ExportNote = {
  severity: "note",
  message: "Wherever Helm runs, `kubestamp` must be on PATH, or named in the variable `KUBESTAMP`.",
};

const WHOLE_RULES: ExportNote = {
  severity: "note",
  message: "Some objects cannot be picked by name, so the post-renderer runs all of the rules, and not just the rest.",
};

/** The rules stay in files of their own, so the namespace is the only text of the user's in the script. */
function script(ruleFiles: readonly ExportFile[], namespace: string | undefined): string {
  const options = [
    ...(namespace ? [`--namespace ${shellQuote(namespace)}`] : []),
    ...ruleFiles.map(({ path }) => `--rules "$here/${path}"`),
  ];
  return `#!/bin/sh
${comment(SIGNATURE, "A Helm post-renderer. Arguments go to `kubestamp apply`.")}set -eu
here=$(dirname -- "$0")
exec "\${KUBESTAMP:-kubestamp}" ${["apply", ...options].join(" ")} "$@" -
`;
}

function pluginManifest(name: string): string {
  return formatYaml({
    apiVersion: "v1",
    type: "postrenderer/v1",
    name,
    version: "0.1.0",
    runtime: "subprocess",
    runtimeConfig: { platformCommand: [{ command: `\${HELM_PLUGIN_DIR}/${SCRIPT}` }] },
  });
}

/** A script for Helm 3 and a plugin for Helm 4. Each folder is complete, since neither Helm takes the other's form. */
export function exportPostRenderer(request: ExportRequest): Export {
  const { run, plan, release, folder } = request;
  const edits = editsOf(request);
  const rest = plan && editedRenamed(request, edits).length === 0 && restRules(run.input.objects, edits);
  const texts = rest ? [rest] : run.request.rules.map((file) => (typeof file === "string" ? file : file.text));
  const ruleFiles = texts.map((text, index) => ({
    path: `rules${texts.length > 1 ? `-${index + 1}` : ""}.yaml`,
    text,
  }));

  const plugin = slug(`kubestamp ${release.chart?.name ?? ""}`);
  const runner = { path: SCRIPT, text: script(ruleFiles, run.request.namespace), executable: true };
  const inHelm3 = (file: ExportFile): ExportFile => ({ ...file, path: `helm3/${file.path}` });
  const inHelm4 = (file: ExportFile): ExportFile => ({ ...file, path: `helm4/${plugin}/${file.path}` });
  const upgrade = `${upgradeCommand(release, ["YOUR-VALUES.yaml", ...(plan?.reached ? [SNIPPET_FILE] : [])])} --post-renderer`;

  return {
    files: [
      inHelm3(runner),
      ...ruleFiles.map(inHelm3),
      ...[{ path: "plugin.yaml", text: pluginManifest(plugin) }, runner, ...ruleFiles].map(inHelm4),
    ],
    steps: [
      { title: "Helm 3 takes the script", command: `${upgrade} ${shellQuote(`${folder}/helm3/${SCRIPT}`)}` },
      {
        title: "Helm 4 takes a plugin. Install it once",
        command: `helm plugin install ${shellQuote(`${folder}/helm4/${plugin}`)}`,
      },
      { title: "Then name it", command: `${upgrade} ${plugin}` },
    ],
    notes: [
      ...planNotes(request, edits, false),
      ...about(
        editedCrdFiles(edits),
        "warning",
        "Helm installs files in `crds/` without post-rendering. Use the kustomize export for them.",
      ),
      ...about(editedHooks(edits), "warning", "Helm 3 does not post-render hooks. Helm 4 does."),
      ...(plan && !rest ? [WHOLE_RULES] : []),
      NEEDS_KUBESTAMP,
    ],
  };
}
