import { describe, expect, test } from "vitest";
import { readManifests } from "#core/manifest/read.ts";
import { importKustomization } from "#core/rules/kustomize/import.ts";
import { diffValues } from "#core/value/diff.ts";
import { formatPath } from "#core/value/path.ts";
import { formatYaml } from "#core/yaml/format.ts";
import { deployment } from "../../core/test/manifests.ts";
import { hasShared, readShared, sharedYamlFiles } from "../../core/test/shared.ts";
import { stamp } from "../../core/test/support.ts";
import { hasPrograms, program } from "../programs.ts";
import { folderWith } from "./folder.ts";
import { execute, kubestamp } from "./run.ts";

describe("kubestamp import", () => {
  const files = {
    "base/kustomization.yaml": "resources: [web.yaml]\nnamePrefix: a-\npatches:\n  - path: patches/p.yaml\n",
    "base/patches/p.yaml": "\uFEFFkind: Deployment\r\nmetadata: { name: web }\r\nspec: { replicas: 3 }\r\n",
    "base/web.yaml": deployment("web"),
  };

  test.each(["base", "base/kustomization.yaml"])("%s gives rules, and names what is left out", async (path) => {
    const cwd = folderWith(files);
    const { status, stdout, stderr } = await kubestamp(["import", path], { cwd });
    expect(status).toBe(0);
    expect(stderr).toContain("kustomization.yaml:2: `namePrefix` is left out");
    expect(stamp(deployment("web"), stdout).output).toContain("replicas: 3");
  });

  test("refuses a patch file that is missing", async () => {
    const cwd = folderWith({ "kustomization.yaml": files["base/kustomization.yaml"] });
    expect(await kubestamp(["import", "."], { cwd })).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("p.yaml"),
    });
  });
});

const KUSTOMIZATION = {
  resources: ["in.yaml"],
  commonLabels: { common: "a", shared: "common" },
  labels: [{ pairs: { plain: "b", shared: "plain" } }, { pairs: { templates: "1.10" }, includeTemplates: true }],
  commonAnnotations: { "example.org/owner": "on call" },
  patches: [
    {
      target: { kind: "Deployment|StatefulSet", name: ".*e.*" },
      patch: formatYaml({
        kind: "Any",
        metadata: { name: "any", labels: { "helm.sh/chart": null } },
        spec: {
          minReadySeconds: 7,
          template: { spec: { containers: [{ name: "sidecar", image: "example.org/s:1" }] } },
        },
      }),
    },
    {
      target: { kind: "Service", labelSelector: "app.kubernetes.io/name" },
      patch: formatYaml([
        { op: "replace", path: "/spec/sessionAffinity", value: "ClientIP" },
        { op: "add", path: "/metadata/annotations/example.org~1mesh", value: "true" },
      ]),
    },
  ],
};

/** Each difference that may appear, with the words of the note that names it. kustomize's value is `before`. */
const NAMED = [
  [
    "pod affinity, topology spread",
    ({ path, after }) => /ffinity\.|topologySpreadConstraints/.test(path) && after === undefined,
  ],
  [
    "peers of a NetworkPolicy",
    ({ path, after }) => /^spec\.(in|e)gress.*podSelector/.test(path) && after === undefined,
  ],
  [
    "whose pods do not get them",
    ({ path, kind, after }) =>
      /^(Service|PodDisruptionBudget|NetworkPolicy)$/.test(kind) &&
      /^spec\.(podS|s)elector/.test(path) &&
      after === undefined,
  ],
  [
    "has only `matchExpressions`",
    ({ path, kind, before }) =>
      /^(PodDisruptionBudget|NetworkPolicy)$/.test(kind) && /elector\.matchLabels/.test(path) && before === undefined,
  ],
  ['the text "null"', ({ path, before }) => path.startsWith("metadata.") && before === "null"],
  ["drops fields that are null", ({ before, after }) => before === undefined && after === null],
];

function byIdentity(text) {
  const { objects } = readManifests([{ name: "text", text }]);
  return new Map(
    objects.map(({ apiVersion, kind, namespace, name, value }) => [
      [apiVersion, kind, namespace, name].join(" "),
      value,
    ]),
  );
}

describe.skipIf(!hasShared() || !hasPrograms("kustomize"))("an imported kustomization", () => {
  const text = formatYaml(KUSTOMIZATION);
  const { rules, notes } = importKustomization({ name: "kustomization.yaml", text });

  test.each(sharedYamlFiles("corpus/charts"))(
    "gives what kustomize build does on %s, or names the difference",
    async (chart) => {
      const input = readShared(chart);
      const built = await execute([
        program("kustomize"),
        "build",
        folderWith({ "in.yaml": input, "kustomization.yaml": text }),
      ]);
      expect(built.status, built.stderr).toBe(0);
      const [theirs, ours] = [byIdentity(built.stdout), byIdentity(stamp(input, rules).output)];
      expect([...ours.keys()].sort()).toEqual([...theirs.keys()].sort());

      const isNamed = (difference) =>
        NAMED.some(([words, fits]) => fits(difference) && notes.some(({ message }) => message.includes(words)));
      const differences = [...theirs].flatMap(([id, value]) =>
        diffValues(value, ours.get(id)).map((each) => ({ ...each, id, kind: value.kind, path: formatPath(each.path) })),
      );
      expect(differences.filter((difference) => !isNamed(difference))).toEqual([]);
    },
  );
});
