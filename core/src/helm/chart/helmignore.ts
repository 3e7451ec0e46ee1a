import { ChartError } from "./error.ts";
import { pathGlob } from "./glob.ts";

/** Whether Helm leaves out this one file or folder, given by its path in the chart. */
export type IsIgnored = (path: string, isFolder: boolean) => boolean;

const ALWAYS = "templates/.?*";

/** Only a folder has its .helmignore applied, and only the top chart's. */
export function readHelmignore(text: string): IsIgnored {
  const rules = [...text.split("\n"), ALWAYS].flatMap((line, index) => readRule(line.trim(), index + 1) ?? []);
  return (path, isFolder) => rules.some((rule) => rule(path, isFolder));
}

function readRule(line: string, number: number): IsIgnored | undefined {
  if (line === "" || line.startsWith("#")) return undefined;
  const [, negation, pattern = "", slash] = line.match(/^(!?)(.*?)(\/?)$/s) ?? [];
  const glob = pathGlob(pattern.replace(/^\//, ""));
  if (!glob || line.includes("**")) {
    const reason = glob ? "double-star (**) syntax is not supported" : "syntax error in pattern";
    throw new ChartError("invalid-chart", reason, { file: ".helmignore", line: number });
  }
  const matches: IsIgnored = (path, isFolder) =>
    (isFolder || !slash) && glob(pattern.includes("/") ? path : path.slice(path.lastIndexOf("/") + 1));
  // Unlike git, Helm reads `!pattern` as "ignore everything else".
  return negation ? (path, isFolder) => !matches(path, isFolder) : matches;
}

/** Whether the file, or a folder above it, is ignored. */
export function isIgnoredPath(isIgnored: IsIgnored, path: string): boolean {
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
    if (isIgnored(path.slice(0, end), true)) return true;
  }
  return isIgnored(path, false);
}
