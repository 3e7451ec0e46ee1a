import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { expect, it } from "vitest";
import { packChart } from "#core/share/packed-chart.ts";
import { openPacked } from "./open.ts";
import { withoutOwnFiles } from "./own-files.ts";

const metadata = (name) => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`;
const OWN = {
  "Chart.yaml": metadata("shop"),
  "values.yaml": "",
  "values.schema.json": "{}",
  "crds/a.yaml": "",
  "charts/db/Chart.yaml": metadata("db"),
  "charts/db/values.yaml": "",
};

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
])("%s beside the template %j stays: %s", async (path, template, stays) => {
  const texts = { ...OWN, "templates/a.yaml": template, [path]: "" };
  const files = Object.entries(texts).map(([each, text]) => ({ path: `shop/${each}`, bytes: Buffer.from(text) }));
  const bare = await withoutOwnFiles(packChart("shop", files));
  expect(bare?.files.length).toBe(stays ? undefined : files.length - 1);
  expect(bare?.files.map((file) => file.path) ?? []).not.toContain(`chart/${path}`);
});

async function archive(name, texts) {
  const entries = Object.entries({ "Chart.yaml": metadata(name), ...texts }).map(([path, body]) => ({
    header: { name: `${name}/${path}`, size: body.length },
    body,
  }));
  return new Uint8Array(gzipSync(await packTar(entries)));
}

it("takes them out of an archive, and out of a dependency's that was added later", async () => {
  const own = { "templates/a.yaml": "", "values-prod.yaml": "password: hunter2" };
  const added = [{ path: "charts/db-1.0.0.tgz", base64: packChart("db", await archive("db", own)).archive }];
  const bare = await withoutOwnFiles({ ...packChart("shop.tgz", await archive("shop", own)), added });
  expect([...(await openPacked(bare)).files.keys()].sort()).toEqual([
    "Chart.yaml",
    "charts/db-1.0.0/Chart.yaml",
    "charts/db-1.0.0/templates/a.yaml",
    "templates/a.yaml",
  ]);
});
