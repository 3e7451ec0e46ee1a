import { shellQuote } from "../../findings/words.ts";
import type { ReleaseIdentity } from "../../manifest/detect-release.ts";

/** Names the values files, because an upgrade without them resets the release to the chart's defaults. */
export function upgradeCommand(release: ReleaseIdentity, valuesFiles: readonly string[], flags: string[] = []): string {
  const { name, namespace, chart } = release;
  const words = [
    ...["helm", "upgrade", name?.replace(/^-+/, "") || "RELEASE", "CHART"],
    ...(chart?.version ? ["--version", chart.version] : []),
    ...(namespace ? ["-n", namespace] : []),
    ...valuesFiles.flatMap((file) => ["-f", file]),
    ...flags,
  ];
  return words.map(shellQuote).join(" ");
}
