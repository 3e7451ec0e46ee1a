import { managersOf } from "../../apiserver/managed-fields.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate } from "../../findings/words.ts";
import { labelText } from "../../match/selector.ts";
import { metadataMaps } from "../../rules/filter.ts";
import { changeAt } from "../../rules/outcome.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { mappingAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import { pairsOf } from "./pairing.ts";

/** `ownership` for a label or annotation that someone else has set to another value, as `kubectl label` does. */
export function* fieldConflicts(context: CheckContext): Iterable<RawFinding> {
  const { title, managers, overwrites } = context.deployer;
  if (!context.against || !managers) return;
  // A wrong value in one of these has a finding of its own, and the manifest's is never sent.
  const isOverwritten = (map: Path, key: string): boolean =>
    map.length === 2 && overwrites.some((each) => each.key === key);

  for (const { outcome, submission } of pairsOf(context).paired) {
    const { deployed, value, method } = submission;
    if (!deployed || method !== "server-side") continue;
    const maps = metadataMaps(context.catalog.placesOf(submission));
    for (const map of new Map(maps.map(({ path }) => [formatPath(path), path])).values()) {
      const [sent, live] = [mappingAt(value, map), mappingAt(deployed, map)];
      for (const key of Object.keys(sent ?? {})) {
        if ((labelText(sent, key) ?? "") === labelText(live, key) || isOverwritten(map, key)) continue;
        const path = [...map, key];
        const others = managersOf(deployed, path).filter((manager) => !managers.includes(manager));
        if (others.length === 0) continue;
        yield {
          check: "ownership",
          message: `${title} would stop with a conflict: ${enumerate(others.map(code))} has set ${code(key)} to another value on the live ${submission.kind}.`,
          remedy: "Use the live value, or take the key over with `--force-conflicts`.",
          object: outcome.manifest,
          path,
          rule: changeAt(outcome, path)?.rule,
        };
      }
    }
  }
}
