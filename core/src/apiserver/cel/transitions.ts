import { code } from "../../findings/words.ts";
import { schemaOfKey } from "../../kinds/discover.ts";
import { mergeSchemaOf } from "../../patch/merge-schema.ts";
import { diffUnder } from "../../value/diff.ts";
import type { Path } from "../../value/path.ts";
import { withKey } from "../../value/update.ts";
import { child, equal, isList, isMapping, listAt, type Mapping, textAt, type Value } from "../../value/value.ts";
import { mergeInto, previouslySent } from "../apply.ts";
import type { UpdateError } from "../immutable/update.ts";
import { mapEntries } from "../map-values.ts";
import type { Submission } from "../submission.ts";
import { withoutNulls } from "../three-way-merge.ts";
import { type CelResult, evaluate } from "./evaluate.ts";
import {
  hasTransitionRules,
  itemKey,
  itemSchema,
  type TransitionRule,
  transitionRulesOf,
  withSchemaDefaults,
} from "./schema.ts";

const ASK_THE_SERVER = "Ask a cluster with `kubectl apply --dry-run=server`.";

function reasonFor({ rule, message }: TransitionRule, verdict: CelResult): string {
  const quoted = code(rule.replace(/\s+/g, " ").trim());
  if (verdict === "unknown") return `Its CRD has the rule ${quoted}, which uses CEL that kubestamp cannot evaluate.`;
  if (verdict === "broken") return `Its CRD has the rule ${quoted}, which reads a field that is not there.`;
  return message ? `Its CRD says: “${message.trim()}”.` : `Its CRD has the rule ${quoted}.`;
}

function* walk(
  schema: Mapping | undefined,
  before: Value | undefined,
  after: Value,
  path: Path,
): Iterable<UpdateError> {
  if (!schema || after === null || !hasTransitionRules(schema)) return;

  for (const rule of transitionRulesOf(schema)) {
    const old = before ?? undefined;
    if (old === undefined && !rule.optionalOldSelf) continue;
    const verdict = evaluate(rule, schema, old, after);
    const uncertain = verdict === "unknown";
    if (verdict === "holds" || (uncertain && equal(old, after))) continue;
    const differences = diffUnder(path, old, after);
    const remedy = uncertain ? ASK_THE_SERVER : undefined;
    const restricted = !/^(self==oldSelf|oldSelf==self)$/.test(rule.rule.replace(/\s/g, ""));
    yield { path, differences, uncertain, restricted, remedy, reason: reasonFor(rule, verdict) };
  }

  if (isMapping(after)) {
    for (const [key, item] of Object.entries(after)) {
      if (path.length === 0 && key === "status") continue;
      yield* walk(schemaOfKey(schema, key), child(before, key), item, [...path, key]);
    }
  } else if (isList(after)) {
    // Only the items of a `map` list can be paired, and a CRD may have no transition rule below any other.
    const oldItems = new Map(listAt(before, []).map((item) => [itemKey(schema, item), item]));
    for (const [index, item] of after.entries()) {
      const key = itemKey(schema, item);
      if (key !== undefined) yield* walk(itemSchema(schema), oldItems.get(key), item, [...path, index]);
    }
  }
}

/** Of an object's metadata, a rule sees only its name. */
function visible(object: Mapping, apiVersion: string): Mapping {
  const metadata = child(object, "metadata");
  const names = mapEntries(isMapping(metadata) ? metadata : {}, (value, key) =>
    key === "name" || key === "generateName" ? value : undefined,
  );
  return withKey(withKey(object, "metadata", names), "apiVersion", apiVersion);
}

/** What the CEL rules of a custom resource's CRD have against an update. */
export function transitionErrors(submission: Submission): UpdateError[] {
  const { value, deployed, apiVersion, group, kind, method, cluster } = submission;
  const clientSide = method !== "server-side";
  const catalog = cluster.catalogFor(submission);
  const schema = catalog.schemaOf(apiVersion, kind);
  // kubectl sends nothing when it has nothing to change.
  if (!deployed || !schema || equal(previouslySent(submission), value) || !hasTransitionRules(schema)) return [];

  const conversion = textAt(catalog.crdOf(group, kind), ["spec", "conversion", "strategy"]);
  if (conversion === "Webhook" && deployed.apiVersion !== apiVersion) {
    const reason = "Its CRD has rules about changes, and only its webhook can convert the deployed version.";
    return [{ path: ["apiVersion"], differences: [], uncertain: true, reason, remedy: ASK_THE_SERVER }];
  }

  const before = withSchemaDefaults(clientSide ? withoutNulls(deployed) : deployed, schema);
  // kubectl sends a custom resource as a JSON merge patch, which replaces every list.
  const merged = mergeInto(before, submission, clientSide ? undefined : mergeSchemaOf(submission, catalog));
  return [...walk(schema, visible(before, apiVersion), visible(withSchemaDefaults(merged, schema), apiVersion), [])];
}
