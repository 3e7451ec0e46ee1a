// Prints the table of docs/performance.md for pods and images: npx tsx e2e/helm/pod-coverage.ts [OPTION...] CHART...
//   --each        also tries each of the seven changes in a rule file of its own
//   --trips N     also makes N round trips for each chart: from a changed value to a patch, and back to values
//   --helm        has the helm on PATH render the values, and counts the claims that it contradicts
//   --verbose     names what is missed
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { traceChart } from "#core/helm/configured-chart.ts";
import { formatSnippet } from "#core/helm-values/plan/snippet.ts";
import { verifyValues } from "#core/helm-values/plan/verify.ts";
import { wantedChanges } from "#core/helm-values/plan/wanted.ts";
import { formatPath } from "#core/value/path.ts";
import { renderOptions } from "../../core/cli/helm/chart-renderer.ts";
import { loadChart } from "../../core/cli/helm/load-chart.ts";
import { roundTrips, runOn, SEVEN_CHANGES } from "../../core/test/field-values.ts";
import { countDuplicateKeys, differing, leavesOf, template } from "./independent.ts";

const { values: flags, positionals: charts } = parseArgs({
  options: {
    each: { type: "boolean" },
    helm: { type: "boolean" },
    verbose: { type: "boolean" },
    trips: { type: "string" },
  },
  allowPositionals: true,
});
const jobs = { ...(flags.each && SEVEN_CHANGES), together: Object.values(SEVEN_CHANGES).join(", ") };
type Facts = Map<string, unknown>;
/** CRDs are most of the text, and take long to parse. They are compared as text. */
const isCrd = (document: string): boolean => /^kind: CustomResourceDefinition$/m.test(document);
const part = (text: string, crds: boolean): string =>
  text
    .split(/^---$/m)
    .filter((document) => isCrd(document) === crds)
    .join("---");
const factsOf = (text: string): Facts => leavesOf(part(text, false), /^(env|tolerations|imagePullSecrets)$/);
const totals = new Map<string, number[]>();

function record(column: string, numbers: number[]): string {
  totals.set(
    column,
    numbers.map((number, index) => number + (totals.get(column)?.[index] ?? 0)),
  );
  return `${column} ${numbers.join("/")}`;
}

async function measure(path: string): Promise<string[]> {
  const release = {
    chart: await loadChart(path),
    options: await renderOptions({ release: "demo", namespace: "demo" }),
  };
  const traced = await traceChart(release);
  const [helms = "", again = ""] = flags.helm ? [template(path), template(path)] : [];
  const before = factsOf(helms);
  const random = new Set(differing(before, factsOf(again)));
  const duplicates = countDuplicateKeys(part(helms, false));
  const cells: string[] = [];
  const judge = (rules: string, plan: Parameters<typeof formatSnippet>[0]): number => {
    if (!flags.helm || plan.reached === 0) return 0;
    const text = template(path, { values: formatSnippet(plan) });
    const preview = runOn(helms, rules).output();
    const [wanted, after] = [factsOf(preview), factsOf(text)];
    // A timestamp shows as random only in a render that comes later.
    if (differing(before, after).some((fact) => !random.has(fact) && after.get(fact) !== wanted.get(fact)))
      for (const fact of differing(before, factsOf(template(path)))) random.add(fact);
    const changed = differing(before, after).filter((fact) => !random.has(fact));
    const checksums = plan.checksums.map(({ path }) => `${path.at(-1)}`);
    const unasked = changed.filter(
      (fact) => after.get(fact) !== wanted.get(fact) && !checksums.some((name) => fact.endsWith(name)),
    );
    // Whatever is claimed must be in helm's render, so the rules must find no more to do there than the plan admits.
    const left = flags.trips
      ? Number(plan.reached === plan.wanted && differing(after, wanted).some((fact) => !random.has(fact)))
      : Math.max(0, wantedChanges(runOn(text, rules).outcomes).length - plan.unreached.length);
    const wrong =
      unasked.length +
      left +
      countDuplicateKeys(part(text, false)) -
      duplicates +
      Number(!flags.trips && part(text, true) !== part(helms, true));
    if (wrong > 0) console.log(`    False: ${left} not made, and unasked: ${unasked.slice(0, 3).join("; ")}`);
    return wrong;
  };
  for (const [column, rules] of Object.entries(flags.trips ? {} : jobs)) {
    let renders = 0;
    const run = runOn(traced.text, rules);
    const plan = await verifyValues({ ...release, traced, run, onProgress: (progress) => ({ renders } = progress) });
    cells.push(record(column, [plan.reached, plan.wanted, renders]));
    for (const [index, name] of Object.keys(column === "together" ? SEVEN_CHANGES : {}).entries()) {
      const wanted = wantedChanges(run.outcomes).filter(({ change }) => change.rule.order === index).length;
      record(`together, ${name}`, [
        wanted - plan.unreached.filter(({ rule }) => rule.name === `#${index + 1}`).length,
        wanted,
      ]);
    }
    if (flags.helm) record("false claims", [judge(rules, plan)]);
    for (const { object, path, reason, message } of flags.verbose ? plan.unreached : [])
      console.log(`    ${object.name} ${formatPath(path.slice(3))} ${reason} ${reason === "no-key" ? "" : message}`);
  }
  for await (const { key, value, rules } of roundTrips(release, traced, Number(flags.trips ?? 0))) {
    const plan = await verifyValues({ ...release, traced, run: runOn(traced.text, rules) });
    const isFound = plan.reached === plan.wanted;
    record("round trips", [Number(isFound), 1]);
    if (flags.helm) record("false claims", [judge(rules, plan)]);
    if (flags.verbose && !isFound)
      console.log(
        `    ${key} = ${JSON.stringify(value).slice(0, 80)}: ${plan.reached}/${plan.wanted} ${formatPath(plan.unreached[0]?.path ?? [])} ${plan.unreached[0]?.message}`,
      );
  }
  return cells;
}

console.log("Each figure is reached/wanted/renders.");
for (const path of charts) {
  const cells = await measure(path).catch((error: Error) => [
    `not measured: ${error.message.slice(0, 80).split("\n")[0]}`,
  ]);
  console.log(`${basename(path, ".tgz")}: ${cells.join(", ")}`);
}
for (const [column, numbers] of totals) console.log(`All, ${column}: ${numbers.join("/")}`);
process.exitCode = totals.get("false claims")?.[0] ? 1 : 0;
