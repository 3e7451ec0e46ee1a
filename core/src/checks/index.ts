export { cannotFail } from "./cannot-fail.ts";
export { requirementFix, suggestedDefault } from "./required.ts";
