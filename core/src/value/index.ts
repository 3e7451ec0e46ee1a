export { diffValues } from "./diff.ts";
export { parseJson, toJson } from "./json.ts";
export { getOrCreate, groupBy } from "./maps.ts";
export { memoize, once } from "./memoize.ts";
export { formatPath, liesUnder, type Path } from "./path.ts";
export {
  child,
  equal,
  isList,
  isMapping,
  listAt,
  type Mapping,
  mappingAt,
  pathsIn,
  textAt,
  type Value,
  valueAt,
} from "./value.ts";
