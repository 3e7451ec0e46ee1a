import { formatPath, liesUnder, type Path } from "../../value/path.ts";
import { pathsIn, textAt, type Value } from "../../value/value.ts";

/** What else is allowed in a mapping, or below it, depends on these fields of it. */
const DECIDING = /^(type|operator|effect|pathType|restartPolicy|dnsPolicy|completionMode|whenUnsatisfiable|kind)$/;

export const holdsFluxVariable = (text: string): boolean => /\$\{.*\}/.test(text);

function decides(unknown: Path, field: string): boolean {
  if (unknown.at(-3) === "volumes" && unknown.at(-1) === "name") return /\.volumeMounts\[\d+]\.name$/.test(field);
  const scope = formatPath(unknown.slice(0, -1));
  return DECIDING.test(`${unknown.at(-1)}`) && field !== scope && liesUnder(field, scope);
}

/** Whether the verdict on a field rests on a key or a text that is only filled in later: its own, or `withOthers` another field's. */
export function restsOnUnknown(
  object: Value,
  field: string,
  isUnknown: (text: string) => boolean,
  withOthers = true,
): boolean {
  return pathsIn(object).some(
    (path) =>
      isUnknown(`${path.at(-1)}${textAt(object, path)}`) &&
      (formatPath(path) === field || (withOthers && decides(path, field))),
  );
}
