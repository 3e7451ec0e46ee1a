import { expect, it } from "vitest";
import { completePatchFor, objectTemplate, patchFor } from "../../../test/chart-patch.ts";
import { exportChartPatch } from "../../export/chart-patch.ts";

const ANNOTATE = "{ match: { kinds: CustomResourceDefinition }, annotations: { a: b } }";

const crd = (kind: string, metadata = "", description = "A thing") => `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${kind.toLowerCase()}s.example.com
${metadata}spec:
  group: example.com
  names: { kind: ${kind} }
  description: ${JSON.stringify(description)}
`;

it("leaves crds/ alone unless it is asked", async () => {
  const { files, missed } = await patchFor({ "crds/a.yaml": crd("Queue") }, ANNOTATE);
  expect(files).toEqual([]);
  expect(missed).toEqual([expect.stringContaining("Move its files")]);
});

it("moves the files that the rules change, and escapes their braces", async () => {
  const files = {
    "crds/a.yaml": crd("Queue", "", "Use {{ .name }} or {{{- x }}}") + crd("Topic"),
    "crds/b.yaml": crd("Broker", "  annotations: { a: b }\n"),
  };
  const patched = await completePatchFor(files, ANNOTATE, { moveCrds: true });
  expect(patched.files.map(({ oldPath, path }) => [oldPath, path])).toEqual([
    ["crds/a.yaml", "templates/crds/a.yaml"],
    [undefined, "values.yaml"],
  ]);
  expect(patched.plan.values).toEqual({ crds: { annotations: { a: "b" } } });
});

it.each([
  ["Helm would drop", crd("Topic", "  annotations:\n    helm.sh/hook: crd-install\n")],
  ["would become a hook", crd("Topic", "  annotations:\n    helm.sh/hook: pre-install\n")],
  ["Helm would cut text from", crd("Topic", "", "Prints <no value>")],
])("keeps a file that %s, and moves the others", async (_, text) => {
  const { files, missed, objects } = await patchFor({ "crds/a.yaml": crd("Queue"), "crds/b.yaml": text }, ANNOTATE, {
    moveCrds: true,
  });
  expect(files.map(({ path }) => path)).toEqual(["templates/crds/a.yaml", "values.yaml"]);
  expect(missed).toEqual([expect.stringContaining("cannot become a template")]);
  expect(objects).toHaveLength(2);
});

it("keeps the files that a template reads", async () => {
  const job = objectTemplate(
    "ConfigMap",
    "",
    '{{- if .Values.on }}\ndata: {{ (.Files.Glob "crds/*").AsConfig | nindent 2 }}\n{{- end }}',
  );
  expect(
    (await patchFor({ "crds/a.yaml": crd("Queue"), "templates/job.yaml": job }, ANNOTATE, { moveCrds: true })).files,
  ).toEqual([]);
});

it("warns that a first install fails if the chart has objects of a moved kind", async () => {
  const notesOn = async (apiVersion: string) => {
    const files = {
      "crds/a.yaml": crd("Queue"),
      "templates/queue.yaml": objectTemplate("Queue").replace("v1", apiVersion),
    };
    return exportChartPatch(await completePatchFor(files, ANNOTATE, { moveCrds: true }), ".")
      .notes.map(({ message }) => message)
      .join("\n");
  };
  expect(await notesOn("example.com/v1")).toMatch(/A first install .* Queue web/);
  expect(await notesOn("other.example/v1")).not.toContain("A first install");
});
