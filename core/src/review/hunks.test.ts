import { describe, expect, it } from "vitest";
import { deployment } from "../../test/manifests.ts";
import { run } from "../run/run.ts";
import { type ObjectReview, type ReviewOptions, reviewObject } from "./hunks.ts";

function review(text: string, rules: string, options?: ReviewOptions): ObjectReview {
  const outcome = run({ files: [{ name: "x", text }], rules: [rules] }).outcomes.at(-1);
  if (!outcome) throw new Error("No object");
  return reviewObject(outcome, options);
}

const changedLines = ({ hunks }: ObjectReview) =>
  hunks.flatMap(({ lines }) =>
    lines
      .filter(({ type }) => type !== "same")
      .map((line) => [line.oldLine ?? line.newLine, line.text.trim(), line.change?.rule.name]),
  );

describe("an object's review", () => {
  it("names the rule behind each line, at the file's line numbers", () => {
    const rules = `rules:
      - { name: owner, labels: { team: pay } }
      - { name: image, jsonPatch: [{ op: replace, path: /spec/template/spec/containers/0/image, value: other }] }`;
    const result = review(`# one\n# two\n${deployment("a")}`, rules, { context: 1 });
    expect(result.hunks.map(({ heading }) => heading)).toEqual(["metadata", "spec.template.spec.containers[0]"]);
    expect(changedLines(result)).toEqual([
      [8, "labels:", "owner"],
      [9, "team: pay", "owner"],
      [17, "image: example.org/main:1", "image"],
      [19, "image: other", "image"],
    ]);
    expect(result).toMatchObject({ added: 3, removed: 1, masked: false });
  });

  it("names the rule behind each line of a ConfigMap's text", () => {
    const host =
      "apiVersion: v1\nkind: ConfigMap\ndata:\n  job: |\n    apiVersion: batch/v1\n    kind: Job\n    spec: {}\n";
    const rule = (name: string, body: string) => `{ name: ${name}, embedded: true, match: { kinds: Job }, ${body} }`;
    const rules = `rules: [${rule("one", "labels: { a: b }")}, ${rule("two", "patch: { status: done }")}]`;
    expect(changedLines(review(host, rules)).map((line) => line[2])).toEqual(["one", "one", "one", "two"]);
  });

  it("names the rule behind JSON on one line", () => {
    const result = review('{"kind":"A"}', "rules: [{ name: owner, labels: { a: b } }]");
    expect(changedLines(result).map((line) => line[2])).toEqual(["owner", "owner"]);
  });

  it("cuts an item out of its list", () => {
    const list = "kind: List\nitems:\n- kind: A\n- kind: B # mine\n  metadata:\n    name: b\n";
    expect(review(list, "rules: [{ labels: { a: b } }]").after).toBe(
      "kind: B # mine\nmetadata:\n  name: b\n  labels:\n    a: b\n",
    );
  });

  it("masks Secret values, however they are written, until they are revealed", () => {
    const secret = `apiVersion: v1
kind: Secret
metadata:
  name: s
  annotations:
    note: &shared hunter1
    kubectl.kubernetes.io/last-applied-configuration: |
      {"data":{"a":"hunter2"},"kind":"Secret"}
data: { a: hunter3, a: hunter4, b: *shared }
stringData:
  key: |
    hunter5
    hunter6
`;
    const rules = "rules: [{ patch: { stringData: { key: hunter7 } } }]";
    const masked = review(secret, rules);
    expect(JSON.stringify(masked)).not.toContain("hunter");
    expect(masked).toMatchObject({ masked: true, added: 1, removed: 3 });
    expect(review(secret, rules, { revealSecrets: true }).before).toBe(secret);
  });
});
