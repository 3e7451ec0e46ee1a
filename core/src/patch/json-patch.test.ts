import { describe, expect, it } from "vitest";
import { hasShared, readShared } from "../../test/shared.ts";
import { stamp } from "../../test/support.ts";
import { applyJsonPatch } from "./json-patch.ts";

const object = {
  kind: "Deployment",
  metadata: { name: "web", annotations: { keep: "me" } },
  spec: { replicas: 1, args: ["a"], labels: null, files: { "a/b": "c" } },
};
const add = (path, value = "x") => ({ op: "add", path, value });

describe("applyJsonPatch", () => {
  it("keeps the identity of what it does not touch", () => {
    const { value } = applyJsonPatch(object, [add("/spec/args/-"), add("/metadata", structuredClone(object.metadata))]);
    expect(value.spec.args).toEqual(["a", "x"]);
    expect(value.spec.files).toBe(object.spec.files);
    expect(value.metadata).toBe(object.metadata);
  });

  it("treats names of the prototype as ordinary keys", () => {
    const { value } = applyJsonPatch({}, [add("/__proto__", {}), add("/__proto__/a")]);
    expect(JSON.stringify(value)).toBe('{"__proto__":{"a":"x"}}');
    expect(applyJsonPatch({}, [{ op: "remove", path: "/constructor" }]).ok).toBe(false);
  });

  it.each([
    [add("/metadata/labels/a"), "`/metadata/labels` does not exist", "rule's `labels`"],
    [add("/spec/labels/a"), "`/spec/labels` is null", "rule's `labels`"],
    [add("/metadata/annotations/a.org/b"), "must be written `~1`", "`/metadata/annotations/a.org~1b`"],
    [add("/metadata/labels/a.org/b"), "`/metadata/labels` does not exist", "`/metadata/labels/a.org~1b`"],
    [{ op: "remove", path: "/spec/files/a/b" }, "must be written `~1`", "`/spec/files/a~1b`"],
    [add("/spec/a/b"), "`/spec/a` does not exist", "makes no parents"],
    [add("spec.args[0]"), "does not start with `/`", "`/spec/args/0`"],
    [add("/spec/args/main/a"), "`main` is not a position", "use a `patch`"],
    [add("/spec/args/2"), "has 1 item, so there is no position 2", "from 0"],
    [add("/spec/a~b"), "stray `~`", "`~0`"],
    [{ op: "delete", path: "/spec" }, "no operation `delete`", "`remove`"],
    [{ op: "test", path: "/spec/replicas", value: "1" }, "has `1` there, not the text `1`", "`match`"],
  ])("explains why %j fails", (operation, message, remedy) => {
    const result = applyJsonPatch(object, [add("/status"), operation]);
    expect(result.message).toContain(`Operation 2 of the JSON patch (\`${operation.op} ${operation.path}\`)`);
    expect(result.message).toContain(message);
    expect(result.remedy).toContain(remedy);
  });

  it("shows no value of a Secret", () => {
    const secret = { kind: "Secret", stringData: { password: "hunter2" } };
    const failed = applyJsonPatch(secret, [{ op: "test", path: "/stringData/password", value: "guess" }]);
    const lossy = applyJsonPatch(secret, [add("/stringData", {})]);
    expect([failed.ok, lossy.notes.length]).toEqual([false, 1]);
    expect(JSON.stringify([failed, lossy])).not.toMatch(/hunter2|guess/);
  });

  it("warns when `add` overwrites a map, but not when `replace` does", () => {
    const operation = add("/metadata/annotations", { owner: "sre" });
    expect(applyJsonPatch(object, [operation]).notes).toMatchObject([
      { check: "value-lost", message: expect.stringContaining("drops `keep`") },
    ]);
    expect(applyJsonPatch(object, [{ ...operation, op: "replace" }]).notes).toEqual([]);
  });

  it.each([
    ["values", object, (n) => `/spec/copy${n}`, "100000 values"],
    ["text", { spec: { text: "x".repeat(2 ** 20) } }, (n) => `/spec/copy${n}`, "64 MB"],
    ["nesting", object, () => "/spec/args", "200 levels"],
  ])("stops a chain of copies at the limit on %s", (_, value, path, limit) => {
    const copies = Array.from({ length: 300 }, (_, n) => ({ op: "copy", from: "/spec", path: path(n) }));
    expect(applyJsonPatch(value, copies).message).toContain(limit);
  });
});

describe.skipIf(!hasShared())("the JSON Patch suite", () => {
  /** The suite's documents are not objects, so each is put under `spec`. A malformed pointer stays malformed. */
  const nest = (pointer) => (typeof pointer === "string" && /^(\/|$)/.test(pointer) ? `/spec${pointer}` : pointer);

  it("passes through a rule file", () => {
    const cases = ["tests", "spec_tests"]
      .flatMap((name) => JSON.parse(readShared(`suites/json-patch/${name}.json`)))
      .filter((item) => !item.disabled);
    expect(cases).toHaveLength(108);
    for (const { doc, patch, expected, error, comment } of cases) {
      const jsonPatch = patch.map((operation) => ({
        ...operation,
        path: nest(operation.path),
        from: nest(operation.from),
      }));
      const manifest = { apiVersion: "example.com/v1", kind: "Case", metadata: { name: "case" }, spec: doc };
      const { output, findings } = stamp(
        JSON.stringify(manifest),
        JSON.stringify({ version: 1, rules: [{ jsonPatch }] }),
      );
      const errors = findings.filter((finding) => finding.severity === "error").map((finding) => finding.check);
      expect(errors, comment ?? error).toEqual(error ? ["patch-failed"] : []);
      expect(JSON.parse(output).spec, comment ?? error).toEqual(error ? doc : expected);
    }
  });
});
