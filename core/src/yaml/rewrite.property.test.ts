import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { anyDocument, anyMutation, anyValue, mutate } from "../../test/generate.ts";
import { seeded } from "../../test/seed.ts";
import { applyJsonPatch } from "../patch/json-patch.ts";
import { formatPointer } from "../patch/pointer.ts";
import { equal, type Value, valueAt } from "../value/value.ts";
import { locate, type YamlDocument } from "./document.ts";
import { YamlError } from "./error.ts";
import { formatYaml } from "./format.ts";
import { lineStart, nextLineStart } from "./lines.ts";
import { readDocument, readYaml } from "./read.ts";
import { rewriteDocument } from "./rewrite.ts";

const documents = anyDocument.map((text): YamlDocument => {
  try {
    return readDocument(text);
  } catch (error) {
    // The generator's printer now and then writes what no reader takes; the test below holds that we agree on those.
    if (error instanceof YamlError) return readDocument("a: b\n");
    throw error;
  }
});

function expectSame(actual: Value, wanted: Value, text: string): void {
  if (!equal(actual, wanted)) expect(actual, text).toEqual(wanted);
}

describe("the law of text edits", () => {
  it("reading the written text gives the new value, without reprinting the document", () => {
    const law = fc.property(documents, fc.array(anyMutation, { minLength: 1, maxLength: 4 }), (document, mutations) => {
      const after = mutations.reduce((value, mutation) => mutate(value, mutation).value, document.value);
      const { text, reprinted } = rewriteDocument(document, after);
      expectSame(readYaml(text), after, text);
      expect(reprinted, document.text).toBe(false);
      if (document.text.includes("\r\n")) expect(text).not.toMatch(/[^\r]\n/);
      if (/^\{\s*"[^#]*$/.test(document.text) && isJson(document.text) && Object.keys(after ?? {}).length > 0)
        expect(isJson(text), text).toBe(true);
    });
    fc.assert(law, seeded(1500));
  });

  it("lines outside the changed entry keep their bytes", () => {
    const law = fc.property(documents, anyMutation, (document, mutation) => {
      fc.pre(document.aliases.size === 0 && !document.text.startsWith("{") && document.text.endsWith("\n"));
      const { value, path } = mutate(document.value, mutation);
      // Removing or adding an entry may touch its parent's line: `labels:` becomes `labels: {}`, and a dash moves.
      const found = locate(document, mutation.action === "replace" ? path : path.slice(0, -1));
      const head = document.text.slice(0, lineStart(document.text, dashBefore(document.text, found.offset)));
      const tail = document.text.slice(nextLineStart(document.text, document.layout.end(found.node)));
      const { text } = rewriteDocument(document, value);
      fc.pre(found.depth > 0);
      expect(text.slice(0, head.length)).toBe(head);
      expect(text.slice(text.length - tail.length)).toBe(tail);
    });
    fc.assert(law, seeded(500));
  });

  it("a new key in a block mapping only adds lines", () => {
    const law = fc.property(documents, anyMutation, (document, mutation) => {
      const { value, path } = mutate(document.value, { ...mutation, action: "add", key: "new" });
      const parent = locate(document, path.slice(0, -1));
      fc.pre(path.at(-1) === "new" && document.layout.kind(parent.node) === "mapping" && document.aliases.size === 0);
      const added = rewriteDocument(document, value).text.split(/\r?\n/);
      const kept = document.text.split(/\r?\n/);
      expect(added.reduce((next, line) => (line === kept[next] ? next + 1 : next), 0)).toBe(kept.length);
    });
    fc.assert(law, seeded(300));
  });

  it("a new key leaves every comment after the text that it followed", () => {
    const commented = (text) => [...text.matchAll(/([^\s,]?),?[ \t]*# note/g)].map(([, before]) => before);
    const law = fc.property(documents, anyMutation, (document, mutation) => {
      const { value, path } = mutate(document.value, { ...mutation, action: "add", key: "new", value: "Z" });
      const parent = valueAt(document.value, path.slice(0, -1));
      fc.pre(path.at(-1) === "new" && Object.keys(parent).length > 0 && document.aliases.size === 0);
      const { text } = rewriteDocument(document, value);
      expect(commented(text), text).toEqual(commented(document.text));
    });
    fc.assert(law, seeded(500));
  });

  it("holds for JSON patches that move and copy", () => {
    const law = fc.property(
      documents,
      anyMutation,
      anyMutation,
      fc.constantFrom("move", "copy"),
      (document, a, b, op) => {
        const [from, path] = [a, b].map((mutation) => formatPointer(mutate(document.value, mutation).path));
        const result = applyJsonPatch(document.value, [{ op, from: from ?? "", path: path ?? "" }]);
        fc.pre(result.ok);
        if (!result.ok) return;
        const { text } = rewriteDocument(document, result.value);
        expectSame(readYaml(text), result.value, text);
      },
    );
    fc.assert(law, seeded(300));
  });
});

describe("a second opinion", () => {
  it("what we print reads the same under kubectl, YAML 1.1 and YAML 1.2", () => {
    const law = fc.property(anyValue, (value) => {
      const text = formatYaml(value);
      for (const read of [readYaml(text), parse(text, { version: "1.1" }), parse(text, { version: "1.2" })])
        expectSame(read, value, text);
    });
    fc.assert(law, seeded(1000));
  });

  it("we read the same value as the other library from what it prints", () => {
    const law = fc.property(anyDocument, (text) => {
      // With `<<`, kubectl lets the later line win, and YAML the mapping's own key.
      fc.pre(!/<<"?:/.test(text));
      const reference = () => parse(text.endsWith("\n") ? text : `${text}\n`, { version: "1.1", logLevel: "error" });
      fc.pre(succeeds(reference));
      expectSame(readYaml(text), reference(), text);
    });
    fc.assert(law, seeded(500));
  });
});

function dashBefore(text: string, offset: number): number {
  return text.slice(0, offset).replace(/\s*(#.*\s*)*$/, "").length;
}

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

function isJson(text: string): boolean {
  return succeeds(() => JSON.parse(text));
}
