import { describe, expect, it } from "vitest";
import { run } from "../src/run/run.ts";
import { diffValues } from "../src/value/diff.ts";
import { formatPath, type Path } from "../src/value/path.ts";
import { isList, isMapping, type Value, valueAt } from "../src/value/value.ts";
import { hasShared, readShared, sharedYamlFiles } from "./shared.ts";
import { stamp, valuesOf } from "./support.ts";

const LABEL = "rules: [{ places: [object, pods], labels: { example.org/team: pay } }]";

/** Found by shape alone, so that the engine's tables are not their own judge. */
function podTemplates(value: Value, path: Path = []): Path[] {
  if (path.length > 0 && isList(valueAt(value, ["spec", "containers"]))) return [path];
  const children = isMapping(value) ? Object.entries(value) : [];
  return children.flatMap(([key, item]) => podTemplates(item, [...path, key]));
}

/** The lines of `before` that do not appear, in order, in `after`. A map that was empty or in flow style has to change. */
function rewrittenLines(before: string, after: string): string[] {
  const lines = after.split("\n");
  let position = 0;
  return before.split("\n").filter((line) => {
    const found = lines.slice(position, position + 8).indexOf(line);
    position += found + 1;
    return found === -1 && !/(labels|metadata): *(\{|null|~)/.test(line);
  });
}

describe.skipIf(!hasShared())("real manifests", () => {
  const files = [...sharedYamlFiles("corpus/charts"), ...sharedYamlFiles("corpus/handwritten")];

  it("are all here", () => expect(files).toHaveLength(113));

  it.each(files)("%s", (file) => {
    const text = readShared(file);
    const apply = (input: string, rules: string): string =>
      run({ files: [{ name: file, text: input }], rules: [rules] }).output();
    expect(apply(text, "rules: [{ match: { kinds: Nothing }, labels: { a: b } }]") === text).toBe(true);

    const output = apply(text, LABEL);
    expect(rewrittenLines(text, output)).toEqual([]);
    const [before, after] = [valuesOf(text), valuesOf(output)];
    for (const [index, value] of before.entries()) {
      const changed = diffValues(value, after[index]).map(({ path }) => formatPath(path));
      const wanted = [[], ...podTemplates(value)].map((path) =>
        formatPath([...path, "metadata", "labels", "example.org/team"]),
      );
      expect(changed).toEqual(expect.arrayContaining(wanted));
      expect(
        changed.filter((path) => /selector|volumeClaim/i.test(path) || !path.endsWith('["example.org/team"]')),
      ).toEqual([]);
    }
    expect(apply(output, LABEL) === output).toBe(true);
  });

  it("the Reloader job changes 7 of argo-cd's 59 objects, and restarts no pod", () => {
    const rules =
      "rules: [{ match: { kinds: [Deployment, StatefulSet] }, annotations: { reloader.stakater.com/auto: true } }]";
    const { objects, findings } = stamp(readShared("corpus/charts/argo-cd.yaml"), rules);
    expect([objects.filter(({ changed }) => changed).length, objects.length]).toEqual([7, 59]);
    expect(findings.filter(({ introduced }) => introduced)).toEqual([]);
  });

  it("the run-time Jobs job adds exactly the annotation to testkube's three Job templates", () => {
    const text = readShared("corpus/charts/testkube.yaml");
    const rules =
      "rules: [{ match: { kinds: Job }, embedded: true, annotations: { argocd.argoproj.io/compare-options: IgnoreExtraneous } }]";
    const parts = stamp(text, rules).output.split(
      "      annotations:\n        argocd.argoproj.io/compare-options: IgnoreExtraneous\n",
    );
    expect(parts).toHaveLength(4);
    expect(parts.join("") === text).toBe(true);
    expect(parts.slice(1).every((part) => part.startsWith("    spec:"))).toBe(true);
  });
});
