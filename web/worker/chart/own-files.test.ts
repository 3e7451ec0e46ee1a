import { expect, it } from "vitest";
import { packChart } from "#core/share/packed-chart.ts";
import { withoutValuesFiles } from "./chart-values.ts";

const OWN = [
  "Chart.yaml",
  "values.yaml",
  "values.schema.json",
  "crds/a.yaml",
  "charts/db/Chart.yaml",
  "charts/db/values.yaml",
];

it.each([
  ["values-prod.yaml", "", false],
  ["env/prod.yml", "", false],
  ["secrets.yaml.dec", "", false],
  ["notes.txt", "", false],
  ["LICENSE", "", true],
  [".env", '{{ .Files.Glob "dashboards/*" }}', false],
  ["files/.env", '{{ .Files.Glob "files/*" }}', false],
  ["values-prod.json", '{{ .Files.Glob "dashboards/*" }}', false],
  ["values.prod.yaml.gotmpl", '{{ .Files.Glob "dashboards/*" }}', false],
  ["prod.yaml", '# Use "prod.yaml"\n{{ .Files.Get "config.yaml" }}', false],
  ["config.json", "file: config.json\n{{ .Files.Get .Values.file }}", true],
  ["secrets/ca.key", '{{ .Files.Glob "secrets/*" }}', true],
  ["charts/db/ci/test-values.yaml", "", false],
  ["prod.yaml", '{{ .Files.Get "config.yaml" }}', false],
  ["env/values-prod.yaml", '{{ .Files.Glob "dashboards/*" }}', false],
  ["config.yaml", '{{ .Files.Get "config.yaml" }}', true],
  ["dashboards/web.yaml", '{{ .Files.Glob "dashboards/*" }}', true],
])("%s beside the template %j stays: %s", (path, template, stays) => {
  const folder = (paths) =>
    packChart(
      "shop",
      [...OWN, "templates/a.yaml", ...paths].map((each) => ({ path: `shop/${each}`, bytes: Buffer.from(template) })),
    );
  expect(withoutValuesFiles(folder([path]))).toEqual(folder(stays ? [path] : []));
});

it("keeps the templates of a dependency that was added later", () => {
  const files = (...paths) => paths.map((path) => ({ path, base64: "" }));
  const added = files("charts/db/Chart.yaml", "charts/db/templates/a.yaml");
  const chart = { name: "shop", files: files("shop/Chart.yaml"), added };
  expect(withoutValuesFiles({ ...chart, added: [...added, ...files("charts/db/prod.yaml")] })).toEqual(chart);
});
