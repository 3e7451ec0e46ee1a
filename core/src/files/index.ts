export { type GitFacts, type IsIgnored, listerOf } from "./files.ts";
export { folderOf, joinPath, nameOf } from "./paths.ts";
