import { count } from "../../findings/words.ts";
import { describeObject } from "../../manifest/describe.ts";
import { readManifests } from "../../manifest/read.ts";
import { formatPath } from "../../value/path.ts";
import { compareRenders } from "./compare.ts";
import { fieldId } from "./field-ref.ts";

/**
 * A sentence on how two renders differ in their objects, or undefined if they do not. What also differs between `expected`
 * and a repeat of it, such as a generated password, does not count. The sentence never holds a value.
 */
export async function describeDifferences(
  expected: string,
  actual: string,
  repeatExpected: () => Promise<string>,
): Promise<string | undefined> {
  const cache = { readings: new Map() };
  const read = (text: string) => readManifests([{ name: "the render", text }], cache);
  const baseline = read(expected);
  const { differences, duplicates, added, removed } = compareRenders(baseline, read(actual));
  const random = differences.length > 0 ? compareRenders(baseline, read(await repeatExpected())).differences : [];
  const isRandom = new Set(random.map(fieldId));
  const [first, ...others] = [
    ...[...removed, ...added].map((object) => `Only one has ${describeObject(object)}`),
    ...[...differences.filter((field) => !isRandom.has(fieldId(field))), ...duplicates].map(
      ({ object, path }) => `${describeObject(object)} differs at \`${formatPath(path)}\``,
    ),
  ];
  return first && `${first}${others.length > 0 ? `, and ${count(others.length, "more difference")}` : ""}.`;
}
