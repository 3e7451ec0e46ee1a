export { matchCounts, objectMatches, ruleFindings } from "./rule-matches.ts";
export { filterSuggestions, keysInUse } from "./suggestions.ts";
export { templateExample } from "./template-example.ts";
