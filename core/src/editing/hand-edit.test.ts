import { describe, expect, test } from "vitest";
import { object, rules, workload } from "../../test/objects.ts";
import { batchOf, helmRelease } from "../../test/releases.ts";
import { metadataOf } from "../inventory/rows.ts";
import { checkRepository } from "../releases/report.ts";
import { type Run, run } from "../run/run.ts";
import { listAt, textAt } from "../value/value.ts";
import { readYaml } from "../yaml/read.ts";
import { editByHand, selectorWarnings } from "./hand-edit.ts";
import type { HandEdit } from "./model.ts";
import { openObject, tryDraft } from "./try-draft.ts";

const SHOP = [
  workload("Deployment", "shop/web", "Team: shop"),
  workload("Deployment", "shop/api"),
  object("v1 Service shop/web", "spec: { selector: { app: web }, ports: [{ port: 80 }] }", "labels: { team: Shop }"),
  object("v1 ConfigMap shop/web", "", "labels: { team: Shop }"),
].join("");

const TEAM = { field: "labels", key: "team" } as const;
const runOf = (text: string, file = ""): Run => run({ files: [{ name: "in.yaml", text }], rules: [file] });
const edited = (text: string, edits: HandEdit[], file = ""): string =>
  edits.reduce((current, edit) => editByHand([runOf(text, current)], current, edit).text, file);
const rulesAfter = (text: string, ...edits: HandEdit[]) => listAt(readYaml(edited(text, edits)), ["rules"]);
const cell = (index: number, value: string | null, release?: string): HandEdit => ({
  type: "cells",
  cells: [{ ...TEAM, object: { index, release }, place: "object", value }],
});
const rows = (indexes: number[], value: string | null, by?: object): HandEdit => ({
  ...TEAM,
  type: "rows",
  objects: indexes.map((index) => ({ index })),
  places: ["object"],
  value,
  by,
});
const rename = (key: string, to: string): HandEdit => ({ ...TEAM, type: "renameKey", places: ["pods"], key, to });
const replace = (from: string, to: string): HandEdit => ({
  ...TEAM,
  type: "replaceValue",
  places: ["object"],
  from,
  to,
});

describe("the rule of an edit", () => {
  test.each<[string, HandEdit[], object[]]>([
    [
      "a cell, edited twice",
      [cell(0, "a"), cell(0, "1.10")],
      [{ name: "Edited: Deployment web", match: { kinds: "Deployment", names: "web" }, labels: { team: "1.10" } }],
    ],
    ["a cell, edited back", [cell(2, "a"), cell(2, null), cell(2, "Shop")], []],
    ["all rows", [rows([0, 1, 2, 3], "a", {}), rows([0, 1, 2, 3], "b", {})], [{ labels: { team: "b" } }]],
    ["a kind", [rows([0, 1], "a", { kind: "Deployment" })], [{ match: { kinds: "Deployment" } }]],
    ["a part of a namespace", [rows([0, 1], "a", { namespace: "shop" })], [{ match: { names: ["web", "api"] } }]],
    ["one of the rows, edited back", [rows([0, 1], "a"), cell(0, null)], [{ match: { names: "api" } }]],
    ["rows over earlier cells", [cell(0, "a"), cell(1, "b"), rows([0, 1, 2, 3], "c", {})], [{ labels: { team: "c" } }]],
    ["a key, renamed twice", [rename("Team", "a"), rename("a", "b")], [{ labels: { b: { renameFrom: "Team" } } }]],
    ["a key, renamed back", [rename("Team", "a"), rename("a", "Team")], []],
    ["a value", [replace("Shop", "a"), replace("a", "b")], [{ match: { labels: "team=Shop" }, labels: { team: "b" } }]],
    ["a value, edited back", [replace("Shop", "a"), replace("a", "Shop")], []],
    ["the gaps", [{ ...TEAM, type: "fill", places: ["object"], value: "a" }], [{ labels: { team: { default: "a" } } }]],
  ])("%s", (_, edits, expected) => {
    expect(rulesAfter(SHOP, ...edits)).toMatchObject(expected);
  });

  test("follows the user's rules, which stay as they are", () => {
    const own = "# Ours\nrules:\n  - match: { kinds: Deployment, names: web } # this one\n    labels: { team: on }\n";
    expect(edited(SHOP, [cell(0, "a")], own).startsWith(own)).toBe(true);
    expect(edited(SHOP, [cell(0, "a"), cell(0, "on")], own)).toBe(own);
  });

  test("moves behind a later rule that would win", () => {
    const file = `${edited(SHOP, [cell(0, "a")])}  - labels: { team: b }\n`;
    const after = listAt(readYaml(edited(SHOP, [cell(0, "c")], file)), ["rules"]);
    expect(after).toMatchObject([{ labels: { team: "b" } }, { labels: { team: "c" } }]);
  });

  test("is refused where it would be wrong", () => {
    const twice = object("v1 ConfigMap a").repeat(2);
    expect(() => edited(twice, [cell(0, "a")])).toThrow("has ConfigMap a twice");
    expect(() => edited(SHOP, [cell(0, "a")], rules("lables: {}"))).toThrow("The rules have an error");
    const starred = object("v1 ConfigMap a", "", "labels: { 'a*': x, ab: y }");
    expect(() => edited(starred, [{ ...TEAM, type: "removeKey", key: "a*", places: ["object"] }])).toThrow("`ab` too");
  });
});

test("a key that selectors use is renamed in steps, and a plain edit of it is warned of", () => {
  const edit = { ...TEAM, type: "renameKey", places: ["pods"], key: "app", to: "name" } as const;
  expect(selectorWarnings([runOf(SHOP)], "", edit).join()).toMatch(/selector/);
  expect(selectorWarnings([runOf(SHOP)], "", { ...edit, inSteps: true })).toEqual([]);
  const steps = rulesAfter(SHOP, { ...edit, inSteps: true }, { ...edit, inSteps: true });
  const off = { enabled: false };
  expect(steps).toMatchObject([{ labels: { name: { copyFrom: "app" } } }, off, off, { ...off, labels: { app: null } }]);
});

test("in a repository, a release of the same name in another cluster does not change", async () => {
  const batch = await batchOf({ "a/web.yaml": helmRelease("shop/web"), "b/web.yaml": helmRelease("shop/web") });
  const runsWith = async (text: string): Promise<Map<string, Run>> => {
    const runs = new Map<string, Run>();
    await checkRepository(batch, { rules: [{ name: "rules", text }], onRun: (each, id) => runs.set(id, each) });
    return runs;
  };
  const before = await runsWith("");
  const { text } = editByHand([...before.values()], "", cell(0, "a", "web (b/web.yaml)"));
  // The page's run of a release has only the findings that the report on all would have.
  const other = { ...(await runsWith(text)).get("web (a/web.yaml)"), findings: () => [] };
  other.request = { ...other.request, rules: [text] };
  const opened = openObject(other, text, 0, false).text;
  const draft = {
    type: "object",
    object: { index: 0, release: "web (a/web.yaml)" },
    opened,
    text: `${opened}data: { a: b }\n`,
  } as const;
  expect(tryDraft(other, text, draft)).toMatchObject({ changesRules: true, findings: [] });
  const outcomes = [...(await runsWith(text)).values()].flatMap((each) => each.outcomes);
  const after = outcomes.filter(({ manifest }) => manifest.kind === "ConfigMap");
  expect(after.map(({ value }) => textAt(value, ["metadata", "labels", "team"]))).toEqual([undefined, "a"]);
});

test("the cell of one pod template leaves the object's other templates alone", () => {
  const template = (role) =>
    `{ template: { metadata: { labels: { team: ${role} } }, spec: { containers: [{ name: a, image: a }] } } }`;
  const job = object(
    "kubeflow.org/v1 PyTorchJob k",
    `spec: { pytorchReplicaSpecs: { Master: ${template("a")}, Worker: ${template("b")} } }`,
  );
  const path = "spec.pytorchReplicaSpecs.Worker.template.metadata.labels";
  const set = (value: string | null): HandEdit => ({
    type: "cells",
    cells: [{ ...TEAM, object: { index: 0 }, place: "pods", path, value }],
  });
  const teamsAfter = (...edits: HandEdit[]) =>
    metadataOf(runOf(job, edited(job, edits))).rows.flatMap(({ place, labels }) =>
      place === "pods" ? [labels.get("team")] : [],
    );
  expect(teamsAfter(set("c"))).toEqual(["a", "c"]);
  expect(teamsAfter(set("c"), set(null))).toEqual(["a", undefined]);
  expect(rulesAfter(job, set("c"), set("b"))).toEqual([]);
  expect(teamsAfter({ ...replace("b", "c"), places: ["object", "pods"] })).toEqual(["a", "c"]);
});

test("an object with a generated name is picked by a glob, and its neighbours are not", async () => {
  const configMap = (name: string) => `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
  const names = ["test-{{ randAlpha 9 | lower }}-run", "test-fixed-run", "migrate-{{ .Release.Revision }}"];
  const runsWith = async (text: string): Promise<Run[]> => {
    const batch = await batchOf({
      "web.yaml": helmRelease("shop/web"),
      "charts/app/templates/names.yaml": names.map(configMap).join(""),
    });
    const runs: Run[] = [];
    await checkRepository(batch, { rules: [{ name: "rules", text }], onRun: (each) => runs.push(each) });
    return runs;
  };
  const runs = await runsWith("");
  const cells = runs.flatMap(({ input, context }) =>
    input.objects
      .filter(({ name }) => /^(test-(?!fixed)|migrate)/.test(name))
      .map(({ index }) => cell(index, "a", context.releaseId)),
  );
  const text = cells.reduce((current, edit) => editByHand(runs, current, edit).text, "");
  expect(
    listAt(readYaml(text), ["rules"])
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["Edited: ConfigMap migrate-*", "Edited: ConfigMap test-*-run"]);
  const changed = (await runsWith(text)).flatMap(({ outcomes }) =>
    outcomes.filter(({ changes }) => changes.length > 0),
  );
  expect(changed.map(({ manifest }) => manifest.name).sort()).toEqual([
    "migrate-1",
    expect.stringMatching(/^test-[a-z]{9}-run$/),
  ]);
});
