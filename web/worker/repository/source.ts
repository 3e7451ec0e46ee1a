import { shallow } from "zustand/shallow";
import { openChart } from "#core/helm/index.ts";
import { Refusal } from "#core/limits.ts";
import {
  appliesTo,
  type DiscoveredApp,
  type ReleaseBatch,
  readChart,
  renderRelease,
  withoutSkipped,
} from "#core/releases/index.ts";
import type { RepositoryInput } from "../../common/input.ts";
import type { RunInputs } from "../run-inputs.ts";
import type { Source } from "../source.ts";
import { openRepository } from "./open.ts";

let latest: { readonly given: readonly unknown[]; readonly source: Promise<Source> } | undefined;

/** What the release on show deploys. It is rendered again only when the choice or the cluster's versions change. */
export function sourceOfRelease(input: RepositoryInput, inputs: RunInputs): Promise<Source> {
  const given = [input, inputs.kubeVersion, inputs.apiVersions, inputs.upgrade];
  if (!latest || !shallow(latest.given, given)) latest = { given, source: render(input, inputs).catch(asFailure) };
  return latest.source;
}

async function render(
  { repository: packed, shownRelease }: RepositoryInput,
  { kubeVersion, apiVersions, upgrade }: RunInputs,
): Promise<Source> {
  const opened = openRepository(packed);
  const { repository, charts } = opened;
  const releases = withoutSkipped(opened.releases, opened.skip);
  const found =
    releases.find(({ info }) => info.id === shownRelease) ??
    (await firstWithChart({ ...opened, releases })) ??
    releases[0];
  if (!found) throw new Refusal("This folder has no Flux HelmRelease and no Argo CD Application.");
  const { info, spec } = found;
  try {
    if (spec instanceof Refusal) throw spec;
    const chart = await openChart(await readChart(repository, charts, spec.chart));
    const settings = { kubeVersion: kubeVersion || undefined, apiVersions, isUpgrade: upgrade };
    const rendered = await renderRelease(chart, { info, spec }, settings);
    return {
      request: rendered.request(),
      release: { id: info.id },
      // The list of releases says which rules match nothing in any of them.
      keeps: (finding, run) => finding.check !== "no-match" && appliesTo(rendered.app.source, run, finding),
    };
  } catch (error) {
    return asFailure(error, info.id);
  }
}

async function firstWithChart({
  repository,
  releases,
  charts,
}: Omit<ReleaseBatch, "runners">): Promise<DiscoveredApp | undefined> {
  for (const release of releases) {
    const { spec } = release;
    if (!(spec instanceof Refusal) && (await readChart(repository, charts, spec.chart).catch(() => false)))
      return release;
  }
  return undefined;
}

function asFailure(error: unknown, id = ""): Source {
  if (!(error instanceof Refusal)) throw error;
  return { request: { files: [] }, release: { id, failure: error.message } };
}
