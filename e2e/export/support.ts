import { chmodSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { readManifests } from "#core/manifest/read.ts";
import { preview } from "#core/run/preview.ts";
import { removeAt } from "#core/value/update.ts";
import { mappingAt } from "#core/value/value.ts";
import { folderWith } from "../cli/folder.ts";
import { execute, KUBESTAMP, kubestamp } from "../cli/run.ts";
import { program } from "../programs.ts";

export const SHOP = fileURLToPath(new URL("../charts/shop", import.meta.url));
export const RELEASE = ["--release", "demo", "-n", "demo"];

/** Values reach a part of this. The CRDs, the hook's pod, the embedded Job's label and the patch remain. */
export const RULES = `version: 1
rules:
  - name: Owner
    places: [object, pods]
    labels: { team: "0123" }
  - name: Reload
    match: { sources: "*/deployments.yaml" }
    annotations: { reloader.stakater.com/auto: "true" }
    patch: { spec: { minReadySeconds: 5 } }
  - name: Jobs
    match: { kinds: [Job] }
    embedded: true
    labels: { batch: "yes" }
`;

/** Runs a program that must succeed, and gives what it printed. */
export async function succeed(command, options = {}) {
  const { status, stdout, stderr } = await execute(command, options);
  expect(status, stderr).toBe(0);
  return stdout;
}

export function render(helm, options = [], env = {}) {
  return succeed([program(helm), "template", "demo", SHOP, "-n", "demo", "--include-crds", ...options], { env });
}

/** Exports the shop chart under RULES. Gives the export's folder, and what the command said. */
export async function exportShop(target, options = [], files = {}) {
  const cwd = folderWith({ "rules.yaml": RULES, ...files });
  const chart = options.includes("--chart") ? [] : ["--chart", SHOP];
  const result = await kubestamp(
    ["export", target, ...chart, ...RELEASE, "-r", "rules.yaml", "-o", "out", ...options],
    {
      cwd,
    },
  );
  expect(result.status, result.stderr).toBe(0);
  return { folder: join(cwd, "out"), said: result.stderr };
}

/** The objects in a text by their identity, since kustomize sorts them. It also drops empty annotations. */
export function objectsIn(text) {
  const annotations = ["metadata", "annotations"];
  return Object.fromEntries(
    readManifests([{ name: "text", text }]).objects.map(({ apiVersion, kind, namespace, name, value }) => [
      [kind, name, namespace, apiVersion].join(" "),
      Object.keys(mappingAt(value, annotations) ?? {}).length > 0 ? value : removeAt(value, annotations),
    ]),
  );
}

/** Values change the chart's checksums too, which no preview can know. */
export function withoutChecksums(text) {
  return text.replace(/(checksum\/\w+): .*/g, "$1: any");
}

export function previewed(text, rules = RULES) {
  return preview({ files: [{ name: "in.yaml", text }], rules: [rules], namespace: "demo" }).output;
}

/** What kustomize makes of manifests under these further fields of a kustomization. */
export function kustomize(manifests, fields, files = {}) {
  const kustomization = JSON.stringify({ resources: ["in.yaml"], ...fields });
  const folder = folderWith({ "in.yaml": manifests, "kustomization.yaml": kustomization, ...files });
  return execute([program("kustomize"), "build", folder]);
}

export function buildWrapper(folder, helm = "helm") {
  return succeed([
    program("kustomize"),
    "build",
    "--enable-helm",
    "--helm-command",
    program(helm),
    join(folder, "helm"),
  ]);
}

/** The environment in which a script finds the command under test, and Helm keeps its plugins apart. */
export function postRendererEnvironment() {
  const folder = folderWith({ kubestamp: `#!/bin/sh\nexec ${KUBESTAMP.map((word) => `'${word}'`).join(" ")} "$@"\n` });
  chmodSync(join(folder, "kubestamp"), 0o755);
  return { KUBESTAMP: join(folder, "kubestamp"), HELM_DATA_HOME: folder, HELM_PLUGINS: join(folder, "plugins") };
}
