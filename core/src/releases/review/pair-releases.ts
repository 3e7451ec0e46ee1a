/** Which release of the deployed checkout became which of the new one. */

import { folderOf, isInside } from "../../files/paths.ts";
import { Refusal } from "../../limits.ts";
import { toJson } from "../../value/json.ts";
import { groupBy } from "../../value/maps.ts";
import { valueAt } from "../../value/value.ts";
import { type DiscoveredApp, isChartSpec } from "../discover/model.ts";
import { metadataOf } from "../discover/resource.ts";
import { reinstallCause } from "./deletion.ts";

export interface ReleasePair {
  readonly old?: DiscoveredApp;
  readonly now?: DiscoveredApp;
  /** Whether its tool takes the two for different releases. */
  readonly isRenamed?: boolean;
  /** For one that only one side has: the other side's release that could not be followed, and so may hold it. */
  readonly hiddenBy?: DiscoveredApp;
}

export type IsSameCluster = (old: DiscoveredApp, now: DiscoveredApp) => boolean;

/** Starts in one folder are taken for one cluster. A folder that is gone may have become any that is new. */
export function clusterMatcher(before: readonly DiscoveredApp[], after: readonly DiscoveredApp[]): IsSameCluster {
  const placeOf = ({ start = "" }: DiscoveredApp): string =>
    start.includes("Chart.yaml with ") ? start : folderOf(start);
  const [oldPlaces, newPlaces] = [new Set(before.map(placeOf)), new Set(after.map(placeOf))];
  return (old, now) =>
    targetOf(old) === targetOf(now) &&
    (placeOf(old) === placeOf(now) || (!newPlaces.has(placeOf(old)) && !oldPlaces.has(placeOf(now))));
}

/** The cluster that a definition names, if that is not the one it is in. */
export function targetOf({ definition }: DiscoveredApp): string {
  const paths = [["destination", "server"], ["destination", "name"], ["kubeConfig"]];
  const target = paths.map((path) => valueAt(definition?.resource.value.spec, path)).find(Boolean) ?? "in-cluster";
  return toJson(target).replace("https://kubernetes.default.svc", "in-cluster");
}

function definedAs({ info, definition }: DiscoveredApp): string | undefined {
  if (!definition) return undefined;
  const { name, namespace } = metadataOf(definition.resource);
  return toJson([info.kind, namespace ?? null, name, definition.path.find((step) => typeof step === "number") ?? 0]);
}

function sourceOf({ info, spec, built }: DiscoveredApp): string | undefined {
  const source = isChartSpec(spec) ? ("path" in spec.chart ? spec.chart.path : spec.chart.name) : built?.folder;
  return source === undefined ? undefined : `${info.kind} ${source}`;
}

/** What nothing deploys has no name but its folder's, so its objects tell it. */
function objectsOf({ definition, built }: DiscoveredApp): string | undefined {
  return definition ? undefined : built?.resources.map((each) => `${each.value.kind} ${metadataOf(each).name}`).join();
}

/** In the order of the new side, and then what is removed, each parent before its children. */
export function pairReleases(before: readonly DiscoveredApp[], after: readonly DiscoveredApp[]): ReleasePair[] {
  const isSameCluster = clusterMatcher(before, after);
  const pairs = new Map<DiscoveredApp, ReleasePair>();
  const left = new Set(before);
  const pairBy = (idOf: (release: DiscoveredApp) => string | undefined, isRenamed: boolean, byKey = false): void => {
    const unpaired = after.filter((now) => !pairs.has(now));
    const [olds, nows] = [groupBy(left, idOf), groupBy(unpaired, idOf)];
    for (const [id, rivals] of nows) {
      for (const now of id === undefined ? [] : rivals) {
        const [old, ...others] = olds.get(id)?.filter((each) => byKey || isSameCluster(each, now)) ?? [];
        if (!old || others.length > 0 || rivals.some((rival) => rival !== now && isSameCluster(old, rival))) continue;
        pairs.set(now, { old, now, isRenamed: isRenamed || reinstallCause(old, now) !== undefined });
        left.delete(old);
      }
    }
  };
  pairBy(({ info }) => info.key, false, true);
  pairBy(definedAs, false);
  pairBy(objectsOf, false);
  // Many releases may have one chart, so the source tells a rename only with the same values or the same name.
  pairBy((each) => (isChartSpec(each.spec) ? `${sourceOf(each)} ${each.spec.inline.text}` : sourceOf(each)), true);
  pairBy((each) => sourceOf(each) && `${sourceOf(each)} ${each.info.name}`, true);
  return [
    ...after.map((now) => pairs.get(now) ?? { now, hiddenBy: before.find((old) => mayHide(old, now)) }),
    ...[...left].map((old) => ({ old, hiddenBy: after.find((now) => mayHide(now, old)) })),
  ];
}

function mayHide(other: DiscoveredApp, release: DiscoveredApp): boolean {
  const { info, spec, isFollowed } = other;
  const { parent, start = "" } = release;
  const isBroken = spec instanceof Refusal;
  // A chart that holds no release any more is not followed either. Its own check tells which of the two it is.
  if (parent?.info.key === info.key) return isBroken || !isFollowed;
  if (isBroken && info.kind === "ApplicationSet" && info.name === release.info.applicationSet) return true;
  if (isBroken && !other.definition && isInside(start, folderOf(info.file))) return true;
  return parent !== undefined && mayHide(other, parent);
}
