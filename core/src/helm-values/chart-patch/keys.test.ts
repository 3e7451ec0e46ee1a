import { describe, expect, it } from "vitest";
import { completePatchFor, deploymentTemplate, objectTemplate, patchFor } from "../../../test/chart-patch.ts";
import { archiveOf, chartYaml, under } from "../../../test/charts.ts";

const LABEL_ALL = "{ labels: { team: shop } }";
const TEAM = { team: "shop" };

const labelsFrom = (key: string) =>
  `  {{- with .Values.${key} }}\n  labels:\n    {{- toYaml . | nindent 4 }}\n  {{- end }}\n`;

/** One template for each kind, with the key that it takes labels from, if any. */
const templates = (keys: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(keys).map(([kind, key]) => [
      `templates/${kind.toLowerCase()}.yaml`,
      objectTemplate(kind, key && labelsFrom(key)),
    ]),
  );

describe("a key that the chart has", () => {
  const chart = (key: string) => ({
    "values.yaml": `${key}: {}\n`,
    ...templates({ Service: key, Secret: key, ConfigMap: key, Role: "" }),
  });

  it.each(["commonLabels", "extraLabels", "labels"])(
    "is wired to the other objects if it is for all: %s",
    async (key) => {
      const { plan, texts } = await completePatchFor(chart(key), LABEL_ALL);
      expect(plan.values).toEqual({ [key]: TEAM });
      expect(Object.keys(texts)).toEqual(["templates/role.yaml"]);
    },
  );

  it("is wired if it is declared and no template reads it", async () => {
    const files = { "values.yaml": "podLabels: {}\n", "templates/web.yaml": deploymentTemplate("", "app: web") };
    const { plan, texts } = await completePatchFor(files, "{ places: [pods], labels: { team: shop } }");
    expect(plan.values).toEqual({ podLabels: TEAM });
    expect(Object.keys(texts)).toEqual(["templates/web.yaml"]);
  });

  it("is left alone if the user's values or those in ci/ set it", async () => {
    const used = { commonLabels: { a: "b" } };
    const byUser = await completePatchFor(chart("commonLabels"), LABEL_ALL, { values: JSON.stringify(used) });
    expect(byUser.texts["values.yaml"]).toContain(
      "# Labels to add to the resources that no other key reaches\nadditionalLabels: {}",
    );
    const byTests = await completePatchFor(
      { ...chart("commonLabels"), "ci/a-values.yaml": JSON.stringify(used) },
      LABEL_ALL,
    );
    await byTests.expectUnchangedWith(used);
  });
});

describe("a new key", () => {
  it("for all objects reaches those that have a key of their own, too", async () => {
    const files = {
      "values.yaml": "serviceLabels: {}\n",
      ...templates({ Service: "serviceLabels", Secret: "", Role: "" }),
    };
    const { plan, texts } = await completePatchFor(files, LABEL_ALL);
    expect(plan.values).toEqual({ commonLabels: TEAM });
    expect(texts["values.yaml"]).toContain("# Labels to add to all resources\ncommonLabels: {}");
  });

  it.each([
    ["templates/deployment.yaml", "", "{ annotations: { a: b } }", "deploymentAnnotations"],
    [
      "templates/deployment.yaml",
      "deployment:\n  replicas: 1\n",
      "{ annotations: { a: b } }",
      "deployment.annotations",
    ],
    ["templates/deployment.yaml", "", "{ places: [pods], labels: { a: b } }", "podLabels"],
    [
      "templates/app-worker/deployment.yaml",
      "worker:\n  replicas: 1\n",
      "{ annotations: { a: b } }",
      "worker.deploymentAnnotations",
    ],
  ])("in %s with the values %j, for %s, is %s", async (path, values, rule, key) => {
    const { keys } = await completePatchFor(
      { "values.yaml": values, [path]: deploymentTemplate("", "app: web") },
      rule,
    );
    expect(keys).toMatchObject([{ key, isNew: true }]);
  });

  it.each([
    ["# -- The name\nname: a\n", "# -- Labels to add to all resources\ncommonLabels: {}\n"],
    [
      "## @param name The name\n##\nname: a\n",
      "## @param commonLabels Labels to add to all resources\n##\ncommonLabels: {}\n",
    ],
    ["# name -- The name\nname: a\n", "# commonLabels -- Labels to add to all resources\ncommonLabels: {}\n"],
    ["name: a", "# Labels to add to all resources\ncommonLabels: {}"],
    ["name: a\r\n", "# Labels to add to all resources\r\ncommonLabels: {}\r\n"],
    ["# Nothing yet\n", "# Labels to add to all resources\ncommonLabels: {}\n"],
    ["name: |\n  a\n", "# Labels to add to all resources\ncommonLabels: {}\n"],
    ["---\nname: &name a\nother: *name\n", "# Labels to add to all resources\ncommonLabels: {}\n"],
  ])("is documented in the style of %j", async (values, added) => {
    const { texts } = await completePatchFor(
      { "values.yaml": values, ...templates({ Service: "", Role: "" }) },
      LABEL_ALL,
    );
    expect(texts["values.yaml"]).toBe(`${values}${/\n$/.test(values) ? /\r?\n$/.exec(values)?.[0] : "\n\n"}${added}`);
  });

  it.each([
    { additionalProperties: false, properties: { name: { type: "string" } } },
    { additionalProperties: false, properties: {} },
    { additionalProperties: false },
    { $ref: "#/$defs/all", $defs: { all: { additionalProperties: false, properties: { name: {} } } } },
    { allOf: [{ properties: { a: {} } }, { $ref: "#/$defs/a" }], $defs: { a: { additionalProperties: false } } },
  ])("gets an entry in the schema %j", async (schema) => {
    const files = { "values.schema.json": JSON.stringify(schema, null, 2), ...templates({ Service: "", Role: "" }) };
    const { texts } = await completePatchFor(files, LABEL_ALL);
    expect(JSON.stringify(JSON.parse(texts["values.schema.json"] ?? ""))).toContain('"commonLabels":{"type":"object"}');
  });

  it("comes after the commented examples of the key before it", async () => {
    const values = "service:\n  annotations: {}\n  # a: b\n# The port\nport: 80\n";
    const { texts } = await completePatchFor({ "values.yaml": values, ...templates({ Service: "" }) }, LABEL_ALL);
    expect(texts["values.yaml"]).toContain("  # a: b\n  # Labels to add to the Services\n  labels: {}\n# The port\n");
  });

  it("is not added to a chart that prints all of its values", async () => {
    const secret = objectTemplate("Secret", "", "stringData:\n  values: {{ toJson .Values | quote }}\n");
    const { files, missed } = await patchFor(
      { ...templates({ Service: "" }), "templates/secret.yaml": secret },
      LABEL_ALL,
    );
    expect(files).toEqual([]);
    expect(missed).toEqual([expect.stringContaining("prints the values whole")]);
  });
});

it("rules with different entries get different keys", async () => {
  const rules = `${LABEL_ALL}, { match: { kinds: Service }, labels: { tier: front }, annotations: { a: b } }`;
  const { plan } = await completePatchFor(templates({ Service: "", Role: "" }), rules);
  expect(plan.values).toEqual({ commonLabels: TEAM, serviceLabels: { tier: "front" }, serviceAnnotations: { a: "b" } });
});

describe("a subchart", () => {
  const store = {
    "Chart.yaml": chartYaml("store"),
    "templates/service.yaml": objectTemplate("Service").replace("web", "{{ .Chart.Name }}"),
  };

  it("in a folder gets a key, which each alias sets", async () => {
    const dependencies =
      "dependencies: [{ name: store, version: 1.0.0, alias: a }, { name: store, version: 1.0.0, alias: b }]\n";
    const { plan } = await completePatchFor(
      { "Chart.yaml": chartYaml("app", dependencies), ...under("charts/store", store) },
      LABEL_ALL,
    );
    expect(plan.values).toEqual({ a: { serviceLabels: TEAM }, b: { serviceLabels: TEAM } });
  });

  it("in an archive is listed", async () => {
    const { files, missed } = await patchFor(
      { "charts/store-1.0.0.tgz": await archiveOf(under("store", store)) },
      LABEL_ALL,
    );
    expect(files).toEqual([]);
    expect(missed).toEqual([expect.stringContaining("packed subchart")]);
  });
});
