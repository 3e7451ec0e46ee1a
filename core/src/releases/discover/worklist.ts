/** Follows objects that deploy others to their releases, and reads what those deploy in turn. */

import pLimit from "p-limit";
import type { Location } from "../../files/files.ts";
import type { Finding } from "../../findings/finding.ts";
import { asRefusal, FatalRefusal, LIMITS, Refusal } from "../../limits.ts";
import { compileGlob } from "../../match/glob.ts";
import { toJson } from "../../value/json.ts";
import { getOrCreate } from "../../value/maps.ts";
import { equal } from "../../value/value.ts";
import type { FileObject } from "../repository.ts";
import { type BuiltFolder, buildDeployed } from "./build-folder.ts";
import { withKnownVersion } from "./fields.ts";
import { generatedApplications, mayRenderReleases, renderedResources } from "./generated.ts";
import { DeployedObjects } from "./lookup.ts";
import { assumed, isChartSpec, type Reading, type SearchRequest } from "./model.ts";
import { substituteFrom } from "./post-build.ts";
import { readDeployer, unreadable } from "./readers.ts";
import { deploysOthers, homeOf, locationOf, metadataOf, type Resource, titleOf } from "./resource.ts";
import { dropReplaced } from "./several-sources.ts";
import { isWithin } from "./starts.ts";

/** A release while the search runs. It has no id yet. */
export interface Found {
  reading: Reading;
  readonly kind: string;
  readonly location: Location;
  readonly resource?: Resource;
  readonly parent?: Found;
  /** The file at which the search started that found it. */
  readonly start: string;
  /** False for one outside the searched paths, which is followed only because it may lead into them. */
  readonly isWanted: boolean;
  /** When its definition was met, which is the order of the files. */
  readonly position?: number;
  built?: BuiltFolder;
  isFollowed?: boolean;
  /** Whether it refers to an object that was not yet known to be deployed. */
  isGuessed?: boolean;
}

interface Task extends Pick<Found, "parent" | "start" | "isWanted" | "position"> {
  readonly resource: Resource;
  /** Whether it has replaced an earlier form of itself. */
  readonly isRedefined?: boolean;
}

/** A chart or a folder may serve several levels of a tree, but not for ever. */
const MAX_REPEATS = 3;
/** Nor may it multiply without end on those levels. */
const MAX_RELEASES_OF_REPEATS = 1_000;
const ENDLESS = "Its source deploys itself again, under another name or in another form, and was not followed further.";

const PARALLEL_DOWNLOADS = 4;

export class Worklist {
  readonly releases: Found[] = [];
  readonly notes: Finding[] = [];
  readonly deployed: DeployedObjects;

  private met = 0;
  private releasesOfRepeats = 0;
  private ready: Task[] = [];
  private waiting: Task[] = [];
  private charts: Found[] = [];
  private readonly seen = new Map<string, Resource[]>();
  private readonly paths: readonly string[];

  /** `onBuild` hears of each folder that a release builds. */
  constructor(
    private readonly request: SearchRequest,
    private readonly onBuild: (release: Found) => void,
  ) {
    this.deployed = new DeployedObjects(request.repository);
    this.paths = request.roots.map(({ path }) => path);
  }

  add(release: Found): Found {
    if (this.releases.push(release) > LIMITS.releases)
      throw new FatalRefusal(
        `With ${release.reading.name} in ${release.location.file}, the repository has more than the limit of ${LIMITS.releases.toLocaleString("en")} releases.`,
      );
    return release;
  }

  /** Takes note of deployed objects, and queues those that deploy others. */
  enqueue(resources: readonly Resource[], from: Omit<Task, "resource">): void {
    this.deployed.add(from.start, resources);
    for (const resource of resources.filter(deploysOthers)) {
      const isWanted = from.isWanted || isWithin(homeOf(resource), this.paths);
      const task = { position: this.met++, ...from, resource: withKnownVersion(resource), isWanted };
      if (this.isNew(task)) (this.countUnseen(task) > 0 ? this.waiting : this.ready).push(task);
    }
  }

  /** Folders come first, since they hold what charts and other folders refer to. */
  async run(): Promise<void> {
    while (this.ready.length + this.waiting.length + this.charts.length > 0) {
      if (this.ready.length === 0 && this.waiting.length === 0) await this.renderParents();
      else if (this.ready.length === 0) this.release();
      const tasks = this.ready;
      this.ready = [];
      for (const task of tasks) await this.follow(task);
    }
  }

  /** Reads a chart's release again if it had to guess, now that all that is deployed is known. */
  settle(release: Found): void {
    const { resource, start, reading } = release;
    if (!resource || !release.isGuessed || release.isFollowed || reading.source !== "helm") return;
    const readings = readDeployer(this.request.repository, resource, this.deployed.lookup(start, resource));
    const next = readings.find(({ path }) => equal(path, reading.path)) ?? reading;
    const replaced = isChartSpec(reading.content) ? reading.content.replaced : undefined;
    release.reading = isChartSpec(next.content) ? { ...next, content: { ...next.content, replaced } } : next;
  }

  async followChart(release: Found, base: FileObject): Promise<void> {
    const { reading, location, start } = release;
    if (!isChartSpec(reading.content)) return;
    const isRepeat = ancestryOf(reading, release.parent).repeats > 0;
    if (isRepeat && this.releasesOfRepeats > MAX_RELEASES_OF_REPEATS) {
      Object.assign(release, { reading: { ...reading, content: new Refusal(ENDLESS) }, isGuessed: false });
      return;
    }
    const info = { ...location, id: reading.name, key: reading.name };
    const resources = await renderedResources(this.request, { info, spec: reading.content }, base);
    if (!resources) return;
    const { resource, kind, parent, position } = release;
    const successor = resource && this.successorOf(resource, resources);
    if (successor && !resource.isGenerated) {
      this.releases.splice(this.releases.indexOf(release), 1);
      this.seen.get(this.identityOf(start, resource))?.push(successor);
      return this.follow({ resource: successor, parent, start, position, isWanted: true, isRedefined: true });
    }
    release.isFollowed = true;
    if (isRepeat) this.releasesOfRepeats += resources.filter(deploysOthers).length;
    if (
      resource &&
      resources.some((each) => isSameObject(each, resource) && equal(each.value.spec, resource.value.spec))
    ) {
      const message = `The chart of ${kind} ${reading.name} renders that ${kind} itself, which is taken to change nothing.`;
      this.notes.push(assumed(location, message, "No action is needed if it is meant to manage itself."));
    }
    this.enqueue(resources, { parent: release, start, isWanted: true });
  }

  private identityOf(start: string, resource: Resource): string {
    return `${start} ${resource.value.kind} ${metadataOf(resource).name}`;
  }

  /** Folders that all deploy each other would otherwise be walked in every order. */
  private isNew({ resource, start }: Task): boolean {
    const seen = getOrCreate(this.seen, this.identityOf(start, resource), () => []);
    const isRepeated = seen.some(
      (other) =>
        isSameObject(other, resource) &&
        equal(other.value.spec, resource.value.spec) &&
        !other.unchecked === !resource.unchecked,
    );
    if (!isRepeated) seen.push(resource);
    return !isRepeated;
  }

  /** How much of what it reads may yet be deployed by another release. */
  private countUnseen({ resource, start }: Task): number {
    if (resource.value.kind === "HelmRelease") return Number.POSITIVE_INFINITY;
    if (resource.value.kind === "ApplicationSet")
      return Number(toJson(resource.value.spec ?? null).includes('"clusters"'));
    return substituteFrom(resource).filter(({ kind, name }) => !this.deployed.has(start, kind, name)).length;
  }

  /** What waits for the least goes on. If that is anything, it may never come, so only one task is tried. */
  private release(): void {
    const counts = this.waiting.map((task) => this.countUnseen(task));
    const least = counts.reduce((a, b) => Math.min(a, b));
    const first = counts.indexOf(least);
    const goesOn = (_: Task, index: number): boolean =>
      least === 0 || least === Number.POSITIVE_INFINITY ? counts[index] === least : index === first;
    this.ready = this.waiting.filter(goesOn);
    this.waiting = this.waiting.filter((task, index) => !goesOn(task, index));
  }

  private async follow(task: Task): Promise<void> {
    const { resource, start, parent, position } = task;
    const { repository } = this.request;
    const found = {
      resource,
      start,
      parent,
      position,
      kind: String(resource.value.kind),
      location: locationOf(resource),
    };
    if (resource.value.kind === "ApplicationSet") {
      try {
        const applications = await generatedApplications(repository, resource, () =>
          this.deployed.clusterSecrets(start),
        );
        if (applications.length === 0 && task.isWanted) this.notes.push(generatesNothing(resource));
        return this.enqueue(applications, { parent, start, position, isWanted: task.isWanted });
      } catch (error) {
        return void this.add({ ...found, isWanted: task.isWanted, reading: unreadable(resource, asRefusal(error)) });
      }
    }

    let isGuessed = false;
    const lookup = this.deployed.lookup(start, resource, [], () => (isGuessed = true));
    const releases: Found[] = [];
    for (const given of readDeployer(repository, resource, lookup)) {
      const reading = withoutEndlessRepeat(given, parent);
      const { content } = reading;
      const isFolder = "folder" in content;
      const isWanted = task.isWanted || (isFolder && isWithin(content.folder, this.paths));
      const built = isFolder
        ? await buildDeployed(this.request, resource, content, (own) => this.deployed.lookup(start, resource, own))
        : undefined;
      const successor = built && !task.isRedefined && this.successorOf(resource, built.resources);
      if (successor) {
        this.seen.get(this.identityOf(start, resource))?.push(successor);
        return this.follow({ ...task, resource: successor, isRedefined: true });
      }
      releases.push({
        ...found,
        reading,
        isWanted,
        built,
        isGuessed: isGuessed && content === given.content,
        isFollowed: isFolder,
      });
    }
    dropReplaced(releases);
    for (const release of releases) {
      const { built, isWanted, reading } = this.add(release);
      if (built) {
        this.onBuild(release);
        const others = built.resources.filter((each) => !isSameObject(each, resource));
        this.enqueue(others, { parent: release, start, isWanted });
      } else if (isWanted && isChartSpec(reading.content)) this.charts.push(release);
    }
  }

  /** An owner that deploys another form of itself has that form from then on. */
  private successorOf(owner: Resource, resources: readonly Resource[]): Resource | undefined {
    return resources.find((each) => isSameObject(each, owner) && !equal(each.value.spec, owner.value.spec));
  }

  private async renderParents(): Promise<void> {
    const skipped = (this.request.skip ?? []).map(compileGlob);
    const releases = this.charts.filter(({ reading }) => !skipped.some((matches) => matches(reading.name)));
    this.charts = [];
    const areParents = await pLimit(PARALLEL_DOWNLOADS).map(
      releases,
      ({ reading: { content } }) => isChartSpec(content) && mayRenderReleases(this.request, content),
    );
    for (const [index, release] of releases.entries())
      if (areParents[index] && release.resource) await this.followChart(release, release.resource.base);
  }
}

function isSameObject(one: Resource, other: Resource): boolean {
  const [a, b] = [metadataOf(one), metadataOf(other)];
  const isSamePlace = a.namespace === undefined || b.namespace === undefined || a.namespace === b.namespace;
  return (
    one.value.kind === other.value.kind &&
    one.value.apiVersion === other.value.apiVersion &&
    a.name === b.name &&
    isSamePlace
  );
}

/** How many releases lie above one, and how many of those have its source. */
function ancestryOf(reading: Reading, parent: Found | undefined): { depth: number; repeats: number } {
  const sourceOf = ({ content }: Reading): string | undefined =>
    "folder" in content ? content.folder : isChartSpec(content) ? JSON.stringify(content.chart) : undefined;
  const own = sourceOf(reading);
  let [repeats, depth] = [0, 0];
  for (let above = parent; above; above = above.parent, depth++)
    if (own !== undefined && sourceOf(above.reading) === own) repeats++;
  return { depth, repeats };
}

function withoutEndlessRepeat(reading: Reading, parent: Found | undefined): Reading {
  const { depth, repeats } = ancestryOf(reading, parent);
  if (repeats >= MAX_REPEATS) return { ...reading, content: new Refusal(ENDLESS) };
  if (depth < LIMITS.folderDepth) return reading;
  const message = `Releases deploy one another deeper than the limit of ${LIMITS.folderDepth} levels.`;
  return { ...reading, content: new Refusal(message) };
}

function generatesNothing(set: Resource): Finding {
  const message = `The ${titleOf(set)} generates no Application from the files and clusters that are known here.`;
  return assumed(locationOf(set), message, "If it should, check its generators' paths and selectors.");
}
