import { basename, resolve } from "node:path";
import { folderOf, joinPath, nameOf } from "../../src/files/index.ts";
import { asRefusal, orRefusal, Refusal } from "../../src/limits.ts";
import {
  chartId,
  isChartSpec,
  readChart,
  type Searched,
  searchRepository,
  withoutSkipped,
} from "../../src/releases/index.ts";
import { type PackedFile, packFile, type Session } from "../../src/share/index.ts";
import { notice } from "../output.ts";
import { type ReleasesOptions, withReleases } from "./open-releases.ts";
import type { OpenOnDisk } from "./open-repository.ts";

const TELLING_NAME = /(^|\/)Chart\.yaml$|\.jsonnet$/;

/** Larger files count only if a release reads them. */
const MAX_CHANGED_BYTES = 2 ** 20;

type Side = OpenOnDisk & Searched;

/** The repository with all that its releases read from outside it, which the page cannot fetch, and its deployed state. */
export function packRepository(options: ReleasesOptions): Promise<Pick<Session, "repository" | "againstRepository">> {
  return withReleases(options, async (open) => {
    const { repository, path, values, before } = open;
    const warnings = new Set<string>();
    const listed = await readAll(open, warnings);
    const listedBefore = before && (await readAll(before, warnings));
    for (const warning of warnings) notice(`warning: ${warning}`);
    if (before) readChanged(open, before);
    const pulled = await Promise.allSettled([...open.pulled].map(async ([id, bytes]) => [id, await bytes] as const));
    const name = options.againstRef ?? basename(resolve(options.against?.[0] ?? ""));
    return {
      repository: {
        name: basename(repository.root),
        path,
        values,
        outside: repository.outside,
        skip: options.skip,
        ignore: options.ignore,
        git: repository.git,
        files: packed([...filesOf(open, listed), ...open.elsewhere]),
        archives: packed([...open.archives]),
        pulled: packed(pulled.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []))),
      },
      againstRepository: before && {
        name,
        earlierPaths: before.earlierPaths,
        files: packed(filesOf(before, listedBefore ?? [])),
      },
    };
  });
}

/** Reads all that the page needs of one side, and gives the paths that it lists. */
async function readAll(open: Side, warnings: Set<string>): Promise<string[]> {
  const { repository, releases, charts } = open;
  const references = new Map(
    withoutSkipped(releases, open.skip).flatMap(({ spec }) =>
      isChartSpec(spec) ? [[chartId(charts, spec.chart), spec.chart]] : [],
    ),
  );
  for (const reference of references.values()) {
    await readChart(repository, charts, reference).catch((error) => warnings.add(asRefusal(error).message));
  }
  // The page can then widen the search, and see who else reads a file that it edits. That pulls no chart.
  const offline = { ...charts, pull: () => Promise.reject(new Refusal("It is not pulled.")) };
  const isWhole = open.roots.some((root) => root.path === "");
  const all = isWhole
    ? releases
    : (await searchRepository({ ...open, charts: offline, roots: [{ path: "" }] })).releases;
  // The search only listed or peeked at these, and the page must come to the same result.
  const listed = [...repository.list(""), ...open.listedElsewhere()];
  for (const file of [...listed.filter((each) => TELLING_NAME.test(each)), ...all.map(({ info }) => info.file)]) {
    const failure = orRefusal(() => repository.read(file));
    if (failure instanceof Refusal) warnings.add(failure.message);
  }
  for (const file of listed.filter((each) => nameOf(each) === "Chart.yaml"))
    await readChart(repository, offline, { path: folderOf(file) }).catch(() => {});
  return listed;
}

/** Both sides get the same paths, and those that differ, since they tell which releases changed. */
function readChanged(...sides: Side[]): void {
  const paths = new Set(sides.flatMap(({ repository }) => [...repository.list(""), ...repository.files.keys()]));
  for (const path of paths) {
    const [now, old] = sides
      .map(({ repository }) => orRefusal(() => repository.peek(path)))
      .map((bytes) => (bytes instanceof Uint8Array ? bytes : undefined));
    const differs = !now || !old || Buffer.compare(now, old) !== 0;
    const isWanted = differs && Math.max(now?.length ?? 0, old?.length ?? 0) <= MAX_CHANGED_BYTES;
    if (isWanted || sides.some(({ repository }) => repository.files.has(path)))
      for (const { repository } of sides) orRefusal(() => repository.read(path));
  }
}

function filesOf({ repository, elsewhere }: Side, listed: readonly string[]): [string, Uint8Array][] {
  const files = [...repository.files];
  // A git generator makes an Application for a folder, whatever that holds.
  const filled = new Set([...files, ...elsewhere].map(([file]) => folderOf(file)));
  for (const folder of new Set(listed.map(folderOf)))
    if (!filled.has(folder)) files.push([joinPath(folder, ".gitkeep"), new Uint8Array()]);
  return files;
}

function packed(files: readonly (readonly [string, Uint8Array])[]): PackedFile[] {
  return files.map(([path, bytes]) => packFile({ path, bytes }));
}
