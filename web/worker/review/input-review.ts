import { type RenderedApp, type RenderedChart, render } from "#core/apps/index.ts";
import { type Chart, withGeneratedOf } from "#core/helm/index.ts";
import { Refusal } from "#core/limits.ts";
import { reviewInput } from "#core/releases/index.ts";
import type { Run } from "#core/run/index.ts";
import { memoize } from "#core/value/index.ts";
import { type ReviewOverview, reviewOverview } from "../repository/review.ts";
import { type Side, SOURCES } from "../source.ts";

/** With the passwords and certificates of the new chart, so that those make no difference. */
const renderLike = memoize(({ app, chart }: RenderedChart, now: Chart) =>
  render(app, { openChart: () => withGeneratedOf(chart, now) }),
);

function renderedOf({ chart, build, request }: Side): RenderedApp | RenderedChart | Refusal {
  const problem = (chart ?? build)?.status.problem;
  if (problem) return new Refusal(problem.reason);
  return chart?.rendered ?? { request: () => request, originOf: () => undefined, assumptions: [] };
}

/** What `check --against-ref` says of one chart, one kustomization or some files. */
export async function review(run: Run, name: string): Promise<ReviewOverview> {
  const [now, old] = (SOURCES.get(run)?.sides ?? []).map(renderedOf);
  if (!now || now instanceof Refusal) throw new Refusal(`The new side does not render. ${now?.message ?? ""}`);
  const before = old && "chart" in old && "chart" in now ? await renderLike(old, now.chart) : old;
  const { rules, deployer, kubeVersion } = run.request;
  const files = rules.map((rule) => (typeof rule === "string" ? { name: "rules", text: rule } : rule));
  return reviewOverview(await reviewInput(name, now, before, { rules: files, deployer, kubeVersion }));
}
