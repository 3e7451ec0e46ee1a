import type { Manifest } from "../manifest/model.ts";
import type { RuleUsage } from "../rules/outcome.ts";
import { remember } from "../value/remember.ts";

const matchedSet = remember(({ matched }: RuleUsage) => new Set(matched));

export function didMatch(usage: RuleUsage, manifest: Manifest): boolean {
  return matchedSet(usage).has(manifest);
}
