import { textAt } from "../value/value.ts";
import { plannedKey } from "./assemble.ts";
import { unreached } from "./choose/explain.ts";
import type { Departure } from "./compare/compare.ts";
import { judge } from "./compare/verdict.ts";
import { comparePasted } from "./pasted-render.ts";
import type { Unreached, ValuesPlan } from "./plan.ts";
import type { ValuesRun } from "./plan-values.ts";
import { isGuardedMap, spotId } from "./spot.ts";
import { type Wanted, wantedChanges } from "./wanted.ts";

/** The plan as a render with its snippet bears it out, change by change. Throws a `Refusal` for any other render. */
export function verifyRender(run: ValuesRun, plan: ValuesPlan, renderText: string): ValuesPlan {
  const wanted = wantedChanges(run.outcomes);
  const comparison = comparePasted(run.input, renderText);
  const { reached, strays, checksums, unstable } = judge(comparison, { wanted, catalog: run.catalog, isUnstable });
  const made = new Set([...reached].map(spotId));
  const foreseen = new Map(plan.unreached.map((miss) => [spotId(miss), miss]));
  const promisedBy = new Map(plan.keys.flatMap(({ key, reaches }) => reaches.map((spot) => [spotId(spot), key])));
  const caveats = [
    plan.reached > 0 && made.size === 0 && "The render has none of the changes. Was it made with the snippet?",
    strays.some(({ path }) => isGuardedMap(path)) &&
      "The render changes a selector or a claim template that no rule asks for. An upgrade may be refused.",
    strays.some(({ change }) => change === "duplicated") &&
      "A key stands twice in the render. kustomize and Flux reject that.",
  ];
  const missOf = (change: Wanted): Unreached => {
    const key = promisedBy.get(spotId(change));
    const promise = key === undefined ? "The snippet" : `\`${key}\``;
    const message = `${promise} was expected to make this change, but the render does not have it.`;
    return foreseen.get(spotId(change)) ?? unreached(change, "not-in-render", message);
  };
  return {
    ...plan,
    confidence: "verified",
    caveats: caveats.filter((caveat) => caveat !== false),
    wanted: wanted.length,
    reached: reached.size,
    keys: plan.keys.map(({ key, reaches }) =>
      plannedKey(
        key,
        reaches.filter((spot) => made.has(spotId(spot))),
      ),
    ),
    unreached: wanted.filter((change) => !reached.has(change)).map(missOf),
    spill: strays,
    checksums,
    unstable,
  };
}

/** With no second baseline to show what is random, this goes by what charts generate: secrets and test names. */
function isUnstable({ object, path, before, after }: Departure): boolean {
  const isSecretData = object.kind === "Secret" && (path[0] === "data" || path[0] === "stringData");
  const isTest = textAt(object.value, ["metadata", "annotations", "helm.sh/hook"])?.includes("test") ?? false;
  const isGenerated = isSecretData || path.at(-1) === "caBundle" || (isTest && path.join(".") === "metadata.name");
  return isGenerated && before !== undefined && after !== undefined;
}
