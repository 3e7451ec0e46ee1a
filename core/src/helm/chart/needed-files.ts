/** People keep their own values, `.env` files and keys in a chart's folder. Those must not travel with the chart. */
import { decodeBytes } from "../../manifest/decode.ts";

const READ_BY_HELM =
  /^(?:(?:templates|crds)\/[^.]|charts\/[^/]+\.tgz$|(?:(?:Chart|requirements)\.(?:yaml|lock)|values\.(?:yaml|schema\.json)|\.helmignore)$)/;
/** A license may demand that they go with each copy. */
const NOTICES = /^(?:LICEN[CS]E|NOTICE|README)(?:\.md|\.txt)?$/;
/** A hidden file, data in the chart's root, a key, a leftover, or a file so named. */
const LOOKS_PRIVATE = /(?:^|\/)\.|^[^/]+\.(?:ya?ml|json)\b|\.(?:env|key|dec|bak|orig)$|values|secret/i;
const HOLDS_TEMPLATES = /^(?:templates\/|values\.yaml$)/;
/** `"secrets/*"` and `"secrets/%s.txt"` name a folder's files. */
const IN_FOLDER = /"([\w.-][\w./-]*\/[\w.-]*)[*%]/g;

/** Why a file belongs to a chart. `templates` is for one that they may read through `.Files`. */
export type FileUse = "helm" | "notice" | "templates";

/**
 * The files of a chart and its unpacked subcharts that a copy needs. One that looks private counts only if the chart or
 * `values`, the text of the user's own, names it.
 */
export function neededFiles(
  paths: readonly string[],
  read: (path: string) => Uint8Array,
  values = "",
): Map<string, FileUse> {
  const roots = paths.flatMap((path) => /^(.*\/|)Chart\.yaml$/.exec(path)?.[1] ?? []);
  // From the innermost chart, which may be a subchart.
  const inChart = (path: string): string =>
    path.slice(Math.max(0, ...roots.filter((root) => path.startsWith(root)).map(({ length }) => length)));
  const sources = paths.filter((path) => HOLDS_TEMPLATES.test(inChart(path))).map((path) => decodeBytes(read(path)));
  // A comment may well say `helm install -f values-prod.yaml`.
  const text = [...sources, values].join("\n").replace(/^[\t ]*#(?!.*\{\{).*$/gm, "");
  const readsFiles = text.includes(".Files");
  const named = new Set(readsFiles ? text.match(/(?<=["`]|[:-] '?)[\w./-]+(?=["`]|'?[\t\r ]*$)/gm) : []);
  const folders = [...text.matchAll(IN_FOLDER)].map(([, start = ""]) => start);

  const useOf = (path: string): FileUse | undefined => {
    if (READ_BY_HELM.test(path)) return "helm";
    if (NOTICES.test(path)) return "notice";
    const isInFolder = folders.some((start) => path.startsWith(start) && !/(?:^|\/)\./.test(path.slice(start.length)));
    return readsFiles && (!LOOKS_PRIVATE.test(path) || named.has(path) || isInFolder) ? "templates" : undefined;
  };
  return new Map(
    paths.flatMap((path) => {
      const use = useOf(inChart(path));
      return use ? [[path, use]] : [];
    }),
  );
}
