import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { isHelmHook, runsAtHelmUpgrade } from "#core/apiserver/hooks.ts";
import { chartYaml } from "../../core/test/charts.ts";
import { folderWith } from "../cli/folder.ts";
import { hasPrograms, program } from "../programs.ts";
import { template } from "./independent.ts";

describe.skipIf(!hasPrograms("helm", "helm3"))("helm.sh/hook", () => {
  it.each([
    undefined,
    null,
    "",
    "pre-upgrade",
    " Pre-Upgrade , test-success",
    "pre-upgrade,",
    "pre-upgrade,crd-install",
  ])("with the value %j is read as Helm reads it", (hook) => {
    const metadata = { name: "subject", annotations: { "helm.sh/hook": hook } };
    const text = JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata });
    const folder = folderWith({ "a/Chart.yaml": chartYaml("a"), "a/templates/a.yaml": text });
    for (const helm of [program("helm"), program("helm3")]) {
      const isPrinted = (...flags: string[]) => template(join(folder, "a"), { helm, flags }).includes("subject");
      const isInManifest = isPrinted("--no-hooks");
      expect(isHelmHook(JSON.parse(text))).toBe(!isInManifest);
      expect(runsAtHelmUpgrade(JSON.parse(text))).toBe(isPrinted() && !isInManifest);
    }
  });
});
