import { describe, expect, it } from "vitest";
import { parseRules } from "../src/rules/parse.ts";
import { oneLineRules } from "./one-line-rules.ts";

const firstRule = (text: string) => parseRules([{ name: "rules", text }]).layers[0]?.rules[0];

describe("one-line rules", () => {
  it.each([
    ["Deployment a/b: true", { op: "set", key: "a/b", value: "true" }],
    ['Deployment a: "x: y"', { op: "set", key: "a", value: "x: y" }],
    ["Deployment a: {json: 1} # kept", { op: "set", key: "a", value: "{json: 1} # kept" }],
    ["Deployment a=b", { op: "set", key: "a", value: "b" }],
    ["Deployment a: null", { op: "remove", key: "a" }],
    ["Deployment helm.sh/hook: test", { op: "append", key: "helm.sh/hook", items: ["test"] }],
  ])("%s", (text, operation) => {
    expect(firstRule(oneLineRules([{ field: "annotations", text }]))).toMatchObject({
      match: [{ kinds: ["Deployment"] }],
      annotations: [operation],
    });
  });

  it.each(["team: pay", "Deployment team", "Deployment team:"])("refuses %j", (text) => {
    expect(() => oneLineRules([{ field: "labels", text }])).toThrow(`--label-kind '${text}'`);
  });
});
