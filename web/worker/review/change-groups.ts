import { type RuleRef, ruleRef } from "#core/findings/index.ts";
import { PLACE_NOUNS } from "#core/kinds/index.ts";
import type { Change, Outcome } from "#core/rules/index.ts";
import type { Run } from "#core/run/index.ts";
import { isSecretAt, isSecretKind } from "#core/secrets/index.ts";
import { formatPath, getOrCreate, toJson } from "#core/value/index.ts";
import { formatYaml } from "#core/yaml/index.ts";
import { objectKey } from "../../common/keys.ts";
import { everyOutcome, ownChanges } from "../outcomes.ts";

/** One and the same change, by one rule, wherever it happens. */
export interface ChangeGroup {
  readonly id: string;
  readonly type: "added" | "changed" | "removed";
  /** Such as `team: platform`. */
  readonly text: string;
  /** Such as "Label on pods", or a patch's path. */
  readonly where: string;
  readonly rule: RuleRef;
  /** Object keys, each once. */
  readonly objects: string[];
}

const MAX_TEXT_LENGTH = 2_000;

const excerptOf = (text: string): string => text.trimEnd().slice(0, MAX_TEXT_LENGTH);

/** Changes that reach the most objects come first. */
export function changeGroups(run: Run): ChangeGroup[] {
  const groups = new Map<string, ChangeGroup>();
  for (const outcome of everyOutcome(run)) {
    const key = objectKey(outcome.manifest);
    for (const change of ownChanges(outcome)) {
      const type = typeOf(change);
      const where = whereOf(change);
      const name = nameOf(change);
      const value = change.after !== undefined && isSecret(outcome, change) ? "(hidden)" : change.after;
      const id = toJson([change.rule.order, type, where, name, value ?? null]);
      const group = getOrCreate(groups, id, () => {
        const text = value === undefined ? name : excerptOf(run.mask(formatYaml({ [name]: value })));
        return { id, type, text, where, rule: ruleRef(change.rule), objects: [] };
      });
      if (group.objects.at(-1) !== key) group.objects.push(key);
    }
  }
  return [...groups.values()].sort((a, b) => b.objects.length - a.objects.length);
}

function typeOf({ before, after }: Change): ChangeGroup["type"] {
  if (after === undefined) return "removed";
  return before === undefined ? "added" : "changed";
}

function nameOf({ path }: Change): string {
  const last = path.at(-1);
  return typeof last === "string" ? last : `${path.at(-2) ?? ""}[]`;
}

function whereOf({ path, place }: Change): string {
  if (place) return `${path.at(-2) === "annotations" ? "Annotation" : "Label"} on ${PLACE_NOUNS[place.name]}`;
  const parent = path.slice(0, typeof path.at(-1) === "string" ? -1 : -2);
  return parent.length === 0 ? "Patch" : `Patch in \`${formatPath(parent).replace(/\[\d+\]/g, "[]")}\``;
}

/** Only the changed part of any other kind is searched, since that is far quicker. */
function isSecret({ manifest, value }: Outcome, { path, after = null }: Change): boolean {
  return isSecretKind(manifest.kind) ? isSecretAt(value, path) : isSecretAt([after], []);
}
