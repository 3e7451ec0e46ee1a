import type { ObjectRef, RuleAddress } from "#core/findings/index.ts";

/** Identifies an object, embedded or not, by its position in the input. */
export function objectKey({ index, embeddedAt }: ObjectRef): string {
  return embeddedAt ? `${index}/${embeddedAt.position}` : `${index}`;
}

/** The key of an object that only the deployed state has. */
export function deployedKey(object: ObjectRef): string {
  return `deployed-${objectKey(object)}`;
}

export function isDeployedKey(key: string): boolean {
  return key.startsWith("deployed-");
}

/** Identifies a rule by its position, because names can repeat. The page has one rule file. */
export function ruleKey({ path }: RuleAddress): string {
  return path.join("/");
}
