import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";

const application = (index) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: app-${index} }
spec: { source: { repoURL: "https://git.example.com/apps", path: chart }, destination: { namespace: shop } }
`;

/** Checks enough releases for two workers, on a machine of any size. */
function check(inWorker: string) {
  const cwd = folderWith({
    "apps.yaml": Array.from({ length: 12 }, (_, index) => application(index)).join("---\n"),
    "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
    "chart/templates/a.yaml": `{{ if eq .Release.Name "app-7" }}{{ fail "not this one" }}{{ end }}
{ apiVersion: v1, kind: ConfigMap, metadata: { name: {{ .Release.Name }} } }`,
    "preload.cjs": `require("node:os").availableParallelism = () => 2;
      require("node:module").syncBuiltinESMExports();
      if (process.send) { ${inWorker} }`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(cwd, "preload.cjs"))}` };
  return kubestamp(["check", "--releases", ".", "--root", "."], { cwd, env });
}

it("a release that a worker refuses is reported, and the others are checked", async () => {
  const { stdout, stderr } = await check('require("node:fs").writeSync(2, "worker\\n")');
  expect(stderr).toBe("worker\nworker\n");
  expect(stdout).toContain("not this one");
  expect(stdout).toContain("11 of 12 releases checked");
});

it.each([
  ["at its start", "process.exit(1)"],
  ["instead of answering", "process.send = () => process.exit(1)"],
])("a worker that ends %s ends the command", async (_when, inWorker) => {
  const { status, stderr } = await check(inWorker);
  expect(stderr).toMatch(/^kubestamp: The process that worked on \S*app-\d+ ended unexpectedly\.\n$/);
  expect(status).toBe(2);
});
