import type { ObjectRef, RuleAddress } from "#core/findings/finding.ts";

/** Identifies an object, embedded or not, by its position in the input. */
export function objectKey({ index, embeddedAt }: ObjectRef): string {
  return embeddedAt ? `${index}/${embeddedAt.position}` : `${index}`;
}

/** Identifies a rule by its position, because names can repeat. The page has one rule file. */
export function ruleKey({ path }: RuleAddress): string {
  return path.join("/");
}
