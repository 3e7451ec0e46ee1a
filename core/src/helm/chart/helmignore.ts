import type { IsIgnored } from "../../files/files.ts";
import { ChartError } from "./error.ts";
import { pathGlob } from "./glob.ts";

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
