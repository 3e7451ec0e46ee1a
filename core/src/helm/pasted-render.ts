import { Refusal } from "../limits.ts";
import type { Input } from "../manifest/model.ts";
import { type Comparison, compareRenders } from "./compare/compare.ts";
import { detectChart } from "./detect.ts";
import { readRender } from "./render.ts";
import { isFromCrdsFolder } from "./source.ts";

/** Compares a render that the user made with the input. Throws a `Refusal` if it is not one of the same release. */
export function comparePasted(input: Input, text: string): Comparison {
  const render = readRender(text);
  if (render.objects.length === 0) {
    throw new Refusal("This text holds no manifests. Paste all that `helm template` printed.");
  }
  const [expected, found] = [detectChart(input), detectChart(render)];
  if (expected && found && expected.name !== found.name) {
    throw new Refusal(`This is a render of ${found.name}, but the manifests are of ${expected.name}.`);
  }
  if (expected?.version && found?.version && expected.version !== found.version) {
    throw new Refusal(`This is a render of version ${found.version}, but the manifests are of ${expected.version}.`);
  }
  const comparison = compareRenders(input, render);
  const moved = comparison.departures.filter(({ path }) => /^metadata,name(space)?$/.test(path.join()));
  const strangers = new Set([...moved.map(({ object }) => object), ...comparison.removed]);
  if (strangers.size > input.objects.filter((object) => !isFromCrdsFolder(object)).length / 2) {
    throw new Refusal(
      "Most of the manifests are not in this render. Use the same release name, namespace and values, and paste all of it.",
    );
  }
  return comparison;
}
