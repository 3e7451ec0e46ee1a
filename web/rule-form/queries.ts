export { ruleFindings, ruleReach, ruleVerdicts } from "./engine/reach.ts";
export { filterSuggestions, keysInUse } from "./engine/suggestions.ts";
