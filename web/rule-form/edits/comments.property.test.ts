import fc from "fast-check";
import { expect, it } from "vitest";
import { isPair, parseDocument } from "yaml";
import { PLACE_NAMES } from "#core/kinds/place.ts";
import { editRules } from "#core/rules/edit/edit.ts";
import { seeded } from "../../../core/test/seed.ts";
import { rawRulesOf, ruleSetOf } from "../rule-text.ts";
import { addFilterItem, removeFilterItem, replaceFilterItem } from "./filters.ts";
import { operationFields, ROW_TYPES, removeOperation, writeRow } from "./operations.ts";
import { removeItem, setEmbedded, toggleAccept, togglePlace, writeCustomPlace } from "./options.ts";
import { addOperations, readPasted } from "./paste.ts";
import { patchText, removeJsonPatch, writeJsonPatch, writePatch } from "./patches.ts";
import { removeRequirement, requirementFields, writeRequirement } from "./requirements.ts";
import { duplicate, insertRule, moveLayer, moveRule, removePart, rename, setEnabled } from "./structure.ts";

/** Each part of a rule in the ways that people write it. An alias is used only once its anchor has been. */
const PARTS = {
  name: ["name: Owner", 'name: "1.10"'],
  enabled: ["enabled: false", "enabled: yes"],
  match: [
    "match: { kinds: [Job, Pod], hooks: false }",
    "match:\n  kinds: Job\n  names:\n    - a\n    - b",
    "match:\n- kinds: [Job]\n- labels: a=b\n  releases: shop",
    "match: &filter\n  kinds: [\n    Job,\n    Pod\n  ]",
    "match: *filter",
  ],
  exclude: ["exclude: { names: a }"],
  places: ["places: pods", "places: [object, pods]", "places:\n  - pods\n  - jobs"],
  embedded: ["embedded: true"],
  patch: [
    "patch:\n  spec:\n    mode: 0755\n    flag: yes",
    "patch: { spec: { a: '1.10' } }",
    "patch: |\n  spec: { a: 1 } #text",
    "patch: &patch\n  spec: { a: 0755 }",
    "patch: *patch",
  ],
  jsonPatch: [
    "jsonPatch:\n  - op: add\n    path: /a\n    value: 1.10\n  - { op: remove, path: /b }",
    "jsonPatch: |\n  - { op: remove, path: /a }\n  - { op: remove, path: /b }",
  ],
  labels: [
    "labels: { a: b }",
    "labels:\n  team: shop\n  v: 1.10\n  old: null",
    "labels: &labels\n  team: &team shop\n  tier: gold",
    "labels: *labels",
    "labels:\n  <<: *labels\n  more: *team",
    "labels:\n  tier: own\n  <<: *labels",
    "labels:\n  cc:\n    template: ${namespace}\n    map:\n      shop: a\n      '*': b",
  ],
  annotations: [
    "annotations:\n  note: |\n    one #text\n    two\n  list:\n    append:\n      - a\n      - b",
    "annotations: {\n  a: '#text',\n  b: { default: c }\n}",
  ],
  require: [
    "require:\n  labels:\n    team: [a, b]\n    old: null\n  annotations:\n    owner: '*'",
    "require: { labels: { team: a } }",
  ],
  accept: ["accept: immutable", "accept: [immutable, restart]"],
};

const indent = (lines, first, rest) => lines.map((line, at) => (at === 0 ? first : rest) + line);

function generateFile(pick) {
  const anchors = new Set();
  const spelling = (choices) => {
    const text = pick(choices.filter((each) => [...each.matchAll(/\*(\w+)/g)].every(([, name]) => anchors.has(name))));
    for (const [, name] of text.matchAll(/&(\w+)/g)) anchors.add(name);
    return text.split("\n");
  };
  const some = (make) => Array.from({ length: pick([1, 2, 3]) }, make).flat();
  const rule = () => {
    const parts = Object.values(PARTS).filter(() => pick([true, false]));
    const lines = (parts.length > 0 ? parts : [PARTS.name]).flatMap(spelling);
    return indent(
      lines.map((line) => line.replace(/^}/, " }")),
      "- ",
      "  ",
    );
  };
  const margin = pick(["", "  "]);
  const rules = () => ["rules:", ...indent(some(rule), margin, margin)];
  const layer = () => indent(["name: layer", ...rules()], `${margin}- `, `${margin}  `);
  const lines = [
    ...pick([[], ["version: 1"]]),
    ...(pick([true, false]) ? rules() : ["layers:", ...some(layer)]),
    ...pick([[], ["customPlaces:", "  - kind: A", "    path: spec.a", "    place: pods"]]),
  ];

  let [serial, blockColumn] = [0, Number.POSITIVE_INFINITY];
  const commented = lines.flatMap((line) => {
    const column = line.search(/\S/);
    if (column > blockColumn) return line;
    blockColumn = line.endsWith("|") ? line.search(/\w/) : Number.POSITIVE_INFINITY;
    const above = pick([[], [`# note ${serial++}`], [`# - name: off ${serial++}`], [`# note ${serial++}`, ""]]);
    return [...above.map((text) => text && " ".repeat(column) + text), line + pick(["", ` # note ${serial++}`])];
  });
  return ["# note header", ...commented, "# note end", ""].join(pick(["\n", "\n", "\r\n"]));
}

/** Every edit that the form can make. Each gives its edits, and a test of what the rule says afterwards. */
function ruleActions(text, rule, pick) {
  const address = { rule, side: pick(["match", "exclude"]), position: 0 };
  const [filterKey, items] = pick(Object.entries(rule[address.side][0] ?? { none: [] }));
  const field = pick(["labels", "annotations"]);
  const index = pick([...rule[field].keys(), rule[field].length]);
  const kind = pick(Object.keys(ROW_TYPES).filter((each) => each !== "append" || field === "annotations"));
  const row = {
    key: pick([rule[field][index]?.key ?? "new", "fresh"]),
    kind,
    argument: kind === "remove" ? undefined : pick(["1.10", "x"]),
  };
  const required = pick([...rule.require.keys(), rule.require.length]);
  const requirement = {
    field,
    key: "wanted",
    ...pick([
      { test: "absent", allowed: "" },
      { test: "oneOf", allowed: 'a, "b,c"' },
    ]),
  };
  const place = pick(PLACE_NAMES.filter((each) => !rule.places.every((other) => other === each)));
  const step = pick([...(rule.jsonPatch ?? []).keys(), rule.jsonPatch?.length ?? 0]);
  const steps = rule.jsonPatch ?? [];
  const typedPatch = `${patchText(text, rule) || "spec: {}"}`.replace(/^(?=\w)/m, '# note typed\nquoted: "1.10"\n');
  const same = (part, wanted) => (after) => expect(after[part]).toEqual(wanted);

  return [
    [() => rename(rule, "Other"), same("title", "Other")],
    [() => rename(rule, ""), (after) => expect(after.name).toMatch(/^#/)],
    [() => setEnabled(rule, !rule.enabled), same("enabled", !rule.enabled)],
    [() => setEmbedded(rule, !rule.embedded), same("embedded", !rule.embedded)],
    [
      (written) => togglePlace(written, rule, place),
      (after) => expect(after.places.includes(place)).toBe(!rule.places.includes(place)),
    ],
    [
      (written) => toggleAccept(written, rule, "immutable"),
      (after) => expect(after.accept.includes("immutable")).toBe(!rule.accept.includes("immutable")),
    ],
    [
      (written) => addFilterItem(written, address, "names", "*-x"),
      (after) => expect(after[address.side][0].names).toContain("*-x"),
    ],
    [
      (written) => addFilterItem(written, { ...address, position: rule[address.side].length }, "hooks", "true"),
      same(address.side, [...rule[address.side], { hooks: ["true"] }]),
    ],
    items.length > 0 && [
      (written) => replaceFilterItem(written, address, filterKey, 0, "true"),
      (after) => expect(after[address.side][0][filterKey][0]).toBe("true"),
    ],
    items.length > 0 && [
      (written) => removeFilterItem(written, address, filterKey, 0),
      (after) => expect(after[address.side]).not.toEqual(rule[address.side]),
    ],
    !rule[field].some(({ key }, at) => key === row.key && at !== index) && [
      () => writeRow(rule, field, index, row),
      (after) => expect(after[field].map(operationFields)).toContainEqual(row),
    ],
    rule[field][index] && [
      () => removeOperation(rule, field, rule[field][index]),
      (after) => expect(after[field]).toHaveLength(rule[field].length - 1),
    ],
    [
      () => addOperations(rule, readPasted("team: a\nx: null", field).entries),
      (after) => expect(after[field]).toContainEqual({ op: "remove", key: "x" }),
    ],
    !rule.require.some(({ key }) => key === "wanted") && [
      () => writeRequirement(rule, required, requirement),
      (after) => expect(after.require.map(requirementFields)).toContainEqual(requirement),
    ],
    rule.require[required] && [
      () => removeRequirement(rule, rule.require[required]),
      (after) => expect(after.require).toHaveLength(rule.require.length - 1),
    ],
    typedPatch.includes("typed") &&
      !rule.patch?.quoted && [
        (written) => writePatch(written, rule, typedPatch),
        (after, edited) => {
          expect(after.patch).toEqual({ spec: {}, ...rule.patch, quoted: "1.10" });
          expect(patchText(edited, after)).toContain("# note typed");
        },
      ],
    rule.patch && [() => [{ op: "remove", path: [...rule.address.path, "patch"] }], same("patch", undefined)],
    [
      (written) => writeJsonPatch(written, rule, step, { op: "add", path: "/a", argument: '"1.10"' }),
      same("jsonPatch", steps.toSpliced(step, 1, { op: "add", path: "/a", value: "1.10" })),
    ],
    steps[step] && [
      (written) => removeJsonPatch(written, rule, step),
      same("jsonPatch", steps.length > 1 ? steps.toSpliced(step, 1) : undefined),
    ],
  ].filter(Boolean);
}

/** Each gives its edits, and the rules of each layer afterwards. */
function structureActions({ layers, customPlaces }, layer, rule, pick) {
  const lists = layers.map(({ rules }) => rules);
  const [at, to] = [layers.indexOf(layer), pick([...layers.keys()])];
  const without = lists.with(
    at,
    layer.rules.filter((each) => each !== rule),
  );
  const index = pick([...without[to].keys(), without[to].length]);
  const blank = ruleSetOf("rules: [{}]").layers[0].rules[0];
  const isWritten = layer.address.path.length > 0;
  return [
    [[{ op: "addLayer", value: { name: "new", rules: [] } }], [...lists, []]],
    [insertRule(layer, { name: "new" }), lists.with(at, [...layer.rules, blank])],
    [duplicate(rule, layer.rules), lists.with(at, layer.rules.toSpliced(layer.rules.indexOf(rule), 0, rule))],
    [removePart(rule), without],
    [moveRule(rule, layers[to], index), without.with(to, without[to].toSpliced(index, 0, rule))],
    isWritten && [moveLayer(layer, to), lists.toSpliced(at, 1).toSpliced(to, 0, layer.rules)],
    isWritten && [duplicate(layer, layers), lists.toSpliced(at, 0, layer.rules)],
    isWritten && [removePart(layer), lists.toSpliced(at, 1)],
    isWritten && [[...setEnabled(layer, !layer.enabled), ...rename(layer, "")], lists],
    [writeCustomPlace(customPlaces[0], 0, { kind: "B", path: "spec.b", place: "jobs" }), lists],
    customPlaces.length > 0 && [removeItem(["customPlaces"], 1, 0), lists],
  ].filter(Boolean);
}

const meaning = ({ id, name, title, layerName, address, order, location, labels, ...rest }) => ({
  ...rest,
  labels: labels.toSorted((a, b) => a.key.localeCompare(b.key)),
});

function commentsOf(text) {
  return text.match(/# (note|- name: off) \w+/g) ?? [];
}

/** Found with another YAML library: the comments on the lines of a deleted part, and the prose directly above them. */
function commentsAbout(text, path) {
  const parent = parseDocument(text, { schema: "failsafe" }).getIn(path.slice(0, -1), true);
  const item = parent?.items?.find((each, at) => (isPair(each) ? each.key.value === path.at(-1) : at === path.at(-1)));
  if (!item) return [];
  const lines = text.split("\n");
  const lineAt = (offset) => text.slice(0, offset).split("\n").length - 1;
  let last = item.value?.range ? item.value : item;
  while (last.items && !last.flow) last = isPair(last.items.at(-1)) ? last.items.at(-1).value : last.items.at(-1);
  let [from, to] = [lineAt((item.key ?? item).range[0]), lineAt(last.range[1] - 1)];
  // An item starts at its dash, which is left on a line of its own when the first key goes.
  while (!isPair(item) && !parent.flow && !/^\s*-(\s|$)/.test(lines[from])) from--;
  const column = lines[from].search(/\S/);
  while (/^\s*# note/.test(lines[from - 1] ?? "")) from--;
  while (
    /^\s*(#|$)/.test(lines[to + 1] ?? "end") &&
    (lines[to + 1].search(/\S/) > column || lines[to + 1].trim() === "")
  )
    to++;
  return commentsOf(lines.slice(from, to + 1).join("\n")).filter((comment) => comment !== "# note header");
}

it("takes the comments at a lone dash to be about its item", () => {
  const text = "rules:\n# note 1\n- # note 2\n  enabled: yes\n# note 3\n- name: b\n";
  expect(commentsAbout(text, ["rules", 0])).toEqual(["# note 1", "# note 2"]);
  expect(commentsOf(editRules(text, [{ op: "remove", path: ["rules", 0] }]))).toEqual(["# note 3"]);
});

it("every edit of the form does what it says, and keeps the comments of what was not deleted", () => {
  const property = fc.property(fc.infiniteStream(fc.noBias(fc.nat())), (numbers) => {
    const pick = (choices) => choices[numbers.next().value % choices.length];
    let text = generateFile(pick);
    for (let round = 0; round < 4; round++) {
      const ruleSet = ruleSetOf(text);
      expect(ruleSet.problems, text).toEqual([]);
      const layer = pick(ruleSet.layers.filter(({ rules }) => rules.length > 0));
      if (!layer) return;
      const rule = pick(layer.rules);
      const isStructural = pick([true, false, false]);
      const [make, outcome] = pick(
        isStructural ? structureActions(ruleSet, layer, rule, pick) : ruleActions(text, rule, pick),
      );

      const edits = isStructural ? make : make(rawRulesOf(text));
      const edited = editRules(text, edits);
      const story = `${text}\n${JSON.stringify(edits)}\n\n${edited}`;
      expect(ruleSetOf(edited).problems, story).toEqual([]);
      const after = ruleSetOf(edited).layers.map(({ rules }) => rules);
      const changed = after.flat()[rule.order];
      const wanted = isStructural
        ? outcome
        : ruleSet.layers.map(({ rules }) => rules.map((each) => (each === rule ? changed : each)));
      if (!isStructural) outcome(changed, edited);
      expect(
        after.map((rules) => rules.map(meaning)),
        story,
      ).toEqual(wanted.map((rules) => rules.map(meaning)));

      const deleted = edits.flatMap(({ op, path, deleted = path }) =>
        op === "remove" ? commentsAbout(text, deleted) : [],
      );
      const kept = commentsOf(edited);
      expect(
        commentsOf(text).filter((comment) => !kept.includes(comment) && !deleted.includes(comment)),
        story,
      ).toEqual([]);
      text = edited;
    }
  });
  fc.assert(property, { ...seeded(120), endOnFailure: true });
});
