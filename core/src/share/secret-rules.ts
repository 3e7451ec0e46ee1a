import type { Rule, RuleSet } from "../rules/model.ts";
import { child, textAt } from "../value/value.ts";

/** The rules that write a Secret's data. A link cannot leave that out as it does in manifests: it is what they do. */
export function secretRules({ layers }: RuleSet): Rule[] {
  return layers
    .flatMap((layer) => layer.rules)
    .filter((rule) => writes(rule, "stringData") || (writes(rule, "data") && namesSecrets(rule)));
}

function writes({ patch, jsonPatch = [] }: Rule, field: string): boolean {
  const operations = jsonPatch.filter((operation) => child(operation, "value") !== undefined);
  return (
    Boolean(child(patch, field)) || operations.some((operation) => textAt(operation, ["path"])?.split("/")[1] === field)
  );
}

function namesSecrets({ match, patch }: Rule): boolean {
  const kinds = [...match.flatMap((filter) => filter.kinds ?? []), textAt(patch, ["kind"]) ?? ""];
  return kinds.some((kind) => /^secret/i.test(kind));
}
