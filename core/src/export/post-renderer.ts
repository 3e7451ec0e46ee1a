import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { DeployerName } from "../apiserver/deployers.ts";
import { shellQuote } from "../findings/words.ts";
import { upgradeCommand } from "../helm-values/plan/helm-command.ts";
import { SNIPPET_FILE } from "../helm-values/plan/snippet.ts";
import type { ReleaseIdentity } from "../manifest/detect-release.ts";
import { formatYaml } from "../yaml/format.ts";
import { type Export, type ExportFile, type ExportRequest, type ExportTarget, note } from "./model.ts";
import {
  dependencyNotes,
  editedCrdFiles,
  editedHooks,
  editedRenamed,
  noteAbout,
  planNotes,
  releaseNotes,
} from "./notes.ts";
import { editsOf } from "./request.ts";
import { restRules } from "./rest-rules.ts";
import { needsSecretPatch } from "./secrets.ts";
import { comment, SIGNATURE, slug } from "./text.ts";

const SCRIPT = "post-render.sh";

const NEEDS_KUBESTAMP = note("Wherever Helm runs, `kubestamp` must be on PATH, or named in the variable `KUBESTAMP`.");

const WHOLE_RULES = note(
  "Some objects cannot be picked by name, or would need a secret value in their rule, so the post-renderer runs all of the rules, and not just the rest.",
);

/** The rules stay in files of their own, so the release's name and namespace are the only text of the user's in the script. */
function script(
  ruleFiles: readonly ExportFile[],
  { name, namespace, guessed }: ReleaseIdentity,
  deployer: DeployerName,
): string {
  const options = [
    `--deployer=${deployer}`,
    ...(name && !guessed.includes("name") ? [`--release=${shellQuote(name)}`] : []),
    ...(namespace && !guessed.includes("namespace") ? [`--namespace=${shellQuote(namespace)}`] : []),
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

/** Helm keeps all of a user's plugins in one place, so exports that do different things must differ in name. */
function pluginName(chart: string | undefined, files: readonly ExportFile[]): string {
  const digest = bytesToHex(sha256(utf8ToBytes(JSON.stringify(files.map(({ text }) => text)))));
  return slug(`kubestamp ${chart ?? ""} ${digest.slice(0, 8)}`);
}

export const POST_RENDERER: ExportTarget = {
  title: "A script for Helm 3 and a plugin for Helm 4",
  deployer: "helm4",
  holdsValues: false,
  needsFolder: true,
  build: exportPostRenderer,
};

/** Each of the two folders is complete, since neither Helm takes the other's form. */
function exportPostRenderer(request: ExportRequest): Export {
  const { run, plan, release, folder } = request;
  const edits = editsOf(request);
  const needsOwnRules =
    editedRenamed(request, edits).length > 0 || edits.some((edit) => needsSecretPatch(request, edit));
  const rest = plan && !needsOwnRules && restRules(run.input.objects, edits);
  const texts = rest ? [rest] : run.request.rules.map((file) => (typeof file === "string" ? file : file.text));
  const ruleFiles = texts.map((text, index) => ({
    path: `rules${texts.length > 1 ? `-${index + 1}` : ""}.yaml`,
    text,
  }));

  const runner = (helm: DeployerName): ExportFile => ({
    path: SCRIPT,
    text: script(ruleFiles, run.release, helm),
    executable: true,
  });
  const plugin = pluginName(release.chart?.name, [runner("helm4"), ...ruleFiles]);
  const inHelm3 = (file: ExportFile): ExportFile => ({ ...file, path: `helm3/${file.path}` });
  const inHelm4 = (file: ExportFile): ExportFile => ({ ...file, path: `helm4/${plugin}/${file.path}` });
  const upgrade = `${upgradeCommand(run.release, ["YOUR-VALUES.yaml", ...(plan?.reached ? [SNIPPET_FILE] : [])])} --post-renderer`;

  return {
    files: [
      inHelm3(runner("helm3")),
      ...ruleFiles.map(inHelm3),
      ...[{ path: "plugin.yaml", text: pluginManifest(plugin) }, runner("helm4"), ...ruleFiles].map(inHelm4),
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
      ...releaseNotes(request),
      ...planNotes(request, edits, false),
      ...(rest && edits.length > 0 ? dependencyNotes(request, true) : []),
      ...noteAbout(
        editedCrdFiles(edits),
        "warning",
        "Helm installs files in `crds/` without post-rendering. Use the kustomize export for them.",
      ),
      ...noteAbout(editedHooks(edits), "warning", "Helm 3 does not post-render hooks. Helm 4 does."),
      ...(plan && !rest ? [WHOLE_RULES] : []),
      NEEDS_KUBESTAMP,
    ],
  };
}
