/** Flux's `postBuild` fills in `${X}` before the HelmRelease is read, and turns `$$` into `$`. */
import { alignLists } from "../../value/align.ts";
import { child, isList, isMapping, type Value } from "../../value/value.ts";

const escapeText = (text: string): string => text.replace(/\$(?=[${])/g, "$$$$");
const unescapeText = (text: string): string => text.replaceAll("$$", "$");

/** What must be written for Flux to read `wanted`. Whatever `written` already says keeps its spelling. */
export function escapeVariables(wanted: Value, written: Value | undefined): Value {
  if (typeof wanted === "string")
    return typeof written === "string" && unescapeText(written) === wanted ? written : escapeText(wanted);
  if (isList(wanted)) {
    const items = isList(written) ? written : [];
    const origins = alignLists(items, wanted);
    return wanted.map((item, index) => escapeVariables(item, items[origins[index] ?? index]));
  }
  if (!isMapping(wanted)) return wanted;
  const spellings = new Map(Object.keys(isMapping(written) ? written : {}).map((key) => [unescapeText(key), key]));
  return Object.fromEntries(
    Object.entries(wanted).map(([name, item]) => {
      const key = spellings.get(name) ?? escapeText(name);
      return [key, escapeVariables(item, child(written, key))];
    }),
  );
}
