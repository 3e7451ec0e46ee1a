import type { Fix, RuleEdit } from "../findings/finding.ts";
import { ruleName } from "../findings/words.ts";
import { kindId } from "../kinds/kind.ts";
import { PLACE_NOUNS, type PlaceName } from "../kinds/place.ts";
import { describeObject } from "../manifest/describe.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Rule } from "../rules/model.ts";
import type { Mapping } from "../value/value.ts";

/** The same edit to each of some rules. There is none for rules in different files, since a fix edits one. */
function editEach(
  rules: readonly Rule[],
  action: string,
  edit: (rule: Rule) => RuleEdit | RuleEdit[],
): Fix | undefined {
  const file = rules[0]?.address.file;
  if (file === undefined || rules.some((rule) => rule.address.file !== file)) return undefined;
  const names = rules.length > 2 ? `${rules.length} rules` : rules.map((rule) => ruleName(rule, "rule")).join(" and ");
  return { title: `${action} ${names}`, file, edits: rules.flatMap(edit) };
}

/** A rule that has no other place is switched off. */
export function leavePlaceOut(rules: readonly Rule[], place: PlaceName): Fix | undefined {
  return editEach(rules, `Leave ${PLACE_NOUNS[place]} out of`, ({ address, places }) => {
    const others = places.filter((name) => name !== place);
    if (others.length === 0) return { op: "set", path: [...address.path, "enabled"], value: false };
    return { op: "set", path: [...address.path, "places"], value: others };
  });
}

/** A filter for one object. Undefined if it has no name to go by. */
export function filterFor(manifest: Manifest): Mapping | undefined {
  if (!manifest.name) return undefined;
  // A custom kind may share its name with a built-in one, as Knative's Service does.
  const kind = manifest.group.includes(".") ? kindId(manifest) : manifest.kind;
  return { kinds: [kind], names: [manifest.name], ...(manifest.namespace && { namespaces: [manifest.namespace] }) };
}

export function excludeObject(rules: readonly Rule[], ...manifests: readonly Manifest[]): Fix | undefined {
  const filters = manifests.flatMap((manifest) => filterFor(manifest) ?? []);
  const [first] = manifests;
  if (!first || filters.length < manifests.length) return undefined;
  const subject = manifests.length > 1 ? `${manifests.length} objects` : describeObject(first);
  return editEach(rules, `Exclude ${subject} from`, ({ address, exclude }) =>
    filters.map((value, at) => ({ op: "insert", path: [...address.path, "exclude", exclude.length + at], value })),
  );
}
