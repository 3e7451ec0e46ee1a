export { locate } from "./document.ts";
export { YamlError } from "./error.ts";
export { formatYaml, indentLines } from "./format.ts";
export { describeExpanded } from "./keep-aliases.ts";
export { countBreaks, splitLines } from "./lines.ts";
export { readYaml, tryReadDocument } from "./read.ts";
export { typePlain } from "./scalar.ts";
