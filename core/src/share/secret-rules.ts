import type { Rule, RuleSet } from "../rules/model.ts";
import { credentialsIn } from "../secrets/addresses.ts";
import { isDataField, isSecretKind } from "../secrets/paths.ts";
import { child, isMapping, textAt } from "../value/value.ts";

/** The rules that may write a Secret's data. A link cannot leave that out as it does in manifests: it is what they do. */
export function secretRules({ layers }: RuleSet): Rule[] {
  return layers
    .flatMap((layer) => layer.rules)
    .filter((rule) =>
      fieldsWrittenBy(rule).some((field) => (field === "data" ? mayMatchSecrets(rule) : isDataField(field))),
    );
}

/** Whether a rule file may hold a secret value: also in a comment, in an address, or in rules that cannot be read. */
export function mayHoldSecretValues(text: string, ruleSet: RuleSet): boolean {
  const field = ruleSet.problems.length > 0 ? /\b(?:string)?data\b/i : /\bstringData\b/i;
  return field.test(text) || credentialsIn(text).length > 0 || secretRules(ruleSet).length > 0;
}

function fieldsWrittenBy({ patch, jsonPatch = [] }: Rule): (string | undefined)[] {
  const operations = jsonPatch.filter((operation) => child(operation, "value") !== undefined);
  return [
    ...(isMapping(patch) ? Object.keys(patch).filter((field) => patch[field]) : []),
    ...operations.map((operation) => textAt(operation, ["path"])?.split("/")[1]),
  ];
}

/** Unless it names other kinds, whatever the input has today. */
function mayMatchSecrets({ match, patch }: Rule): boolean {
  const own = textAt(patch, ["kind"]);
  const mayBeSecret = (kind: string): boolean => isSecretKind(kind.split(".")[0]) || /[*?]/.test(kind);
  if (own) return mayBeSecret(own);
  return match.length === 0 || match.some(({ kinds }) => kinds?.some(mayBeSecret) ?? true);
}
