import type { GitFacts } from "#core/files/index.ts";
import { count } from "#core/findings/index.ts";
import { LIMITS as CHART_LIMITS } from "#core/helm/index.ts";
import { LIMITS, Refusal } from "#core/limits.ts";
import { decodeBytes, decodeText } from "#core/manifest/index.ts";
import { gitFactsOf } from "#core/releases/index.ts";
import { fromBase64Url, type PackedFile, type PackedRepository, packFile } from "#core/share/index.ts";
import { NO_INPUT } from "../common/input.ts";
import { openInput } from "../examples/open-input.ts";
import { notify } from "../state/notices.ts";
import { inputOf, updateInput } from "../state/workspace.ts";
import type { Picked } from "../ui/folders.ts";
import { checkSize, MANIFEST_FILE, readBytes } from "../ui/read-files.ts";

const ARCHIVE_NAME = /(-v?\d+\.\d+\.\d+.*|@sha256-\w+)\.tgz$/;
const RELEASE_API = /\bapiVersion"?:\s*["']?(helm\.toolkit\.fluxcd\.io|argoproj\.io)\//;
const RELEASE_KIND = /^\s*"?kind"?:\s*["']?(HelmRelease|Application(Set)?)\b/m;

/** A larger file that is not a manifest and no archive, outside a chart, is a picture or a program. */
const MAX_OTHER_BYTES = 1024 * 1024;

/** Opens a folder that holds releases, or adds chart archives to the open repository. False if the files are neither. */
export async function openIfRepository({ files, folders, gitFiles = [] }: Picked): Promise<boolean> {
  const all = [...files, ...folders.flat()];
  if (inputOf("repository") && all.length > 0 && all.every(({ name }) => ARCHIVE_NAME.test(name))) {
    await addArchives(all);
    return true;
  }
  const [folder, another] = folders;
  if (!folder || another || folder.some(({ name }) => /^[^/]+\/Chart\.yaml$/.test(name))) return false;
  const name = folder[0]?.name.split("/")[0] ?? "";
  const pathOf = (file: File): string => file.name.slice(name.length + 1);
  const git = await readCheckout([...folder, ...gitFiles], pathOf);
  const ignored = new Set(git.ignored);
  if (!(await holdsReleases(folder.filter((file) => !ignored.has(pathOf(file)))))) return false;

  const isInChart = inChartsOf(folder.map((file) => file.name));
  const wanted = folder.filter((file) => {
    if (file.name.endsWith(".tgz")) return true;
    const [isSmall, isManifest] = [file.size <= MAX_OTHER_BYTES, MANIFEST_FILE.test(file.name)];
    if (file.size <= CHART_LIMITS.fileBytes && isInChart(file.name)) return true;
    // A release may name an ignored file.
    return ignored.has(pathOf(file)) ? isSmall && isManifest : isSmall || isManifest;
  });
  if (wanted.length > LIMITS.files)
    throw new Refusal(`${name} holds more than the limit of ${LIMITS.files.toLocaleString("en")} files.`);
  const deep = wanted.find((file) => file.name.split("/").length - 2 > LIMITS.folderDepth);
  if (deep) throw new Refusal(`${deep.name} lies deeper than the limit of ${LIMITS.folderDepth} folders.`);
  const archives = await packFiles(files.filter((file) => ARCHIVE_NAME.test(file.name)));
  const repository = { name, path: "", git, files: await packFiles(wanted, name.length + 1), archives, pulled: [] };
  openInput({ input: { type: "repository", repository } }, `Opened the repository \`${name}\`.`);
  return true;
}

/** What the command learns from git. */
async function readCheckout(files: readonly File[], pathOf: (file: File) => string): Promise<GitFacts> {
  const needed = files.filter((file) => /^\.git\/|(^|\/)\.gitignore$/.test(pathOf(file)));
  const contents = await Promise.all(needed.map(async (file) => [pathOf(file), await readBytes(file)] as const));
  return gitFactsOf(files.map(pathOf), new Map(contents));
}

async function holdsReleases(folder: readonly File[]): Promise<boolean> {
  for (const file of folder.filter(({ name }) => MANIFEST_FILE.test(name))) {
    const text = decodeBytes(await readBytes(file));
    if (RELEASE_API.test(text) && RELEASE_KIND.test(text)) return true;
  }
  return false;
}

function packFiles(files: readonly File[], prefixLength = 0): Promise<PackedFile[]> {
  checkSize(files);
  return Promise.all(
    files.map(async (file) => packFile({ path: file.name.slice(prefixLength), bytes: await readBytes(file) })),
  );
}

/** Tells whether a path lies in the folder of a chart. */
export function inChartsOf(paths: readonly string[]): (path: string) => boolean {
  const charts = paths.flatMap((path) => /^(.*\/)Chart\.yaml$/.exec(path)?.[1] ?? []);
  return (path) => charts.some((chart) => path.startsWith(chart));
}

export async function addArchives(files: readonly File[]): Promise<void> {
  const misnamed = files.find(({ name }) => !ARCHIVE_NAME.test(name));
  if (misnamed)
    throw new Refusal(`\`${misnamed.name}\` is not named \`NAME-VERSION.tgz\`, as \`helm pull\` names a chart.`);
  const added = await packFiles(files);
  const repository = inputOf("repository")?.repository;
  if (!repository) return;
  updateInput("repository", { repository: { ...repository, archives: [...repository.archives, ...added] } });
  notify({ message: `Added ${count(added.length, "chart")}.` });
}

/** For those who mean the HelmReleases and Applications themselves. */
export async function openAsManifests({ name, files }: PackedRepository): Promise<void> {
  const texts = files
    .filter(({ path }) => MANIFEST_FILE.test(path))
    .map(({ path, base64 }) => ({ name: `${name}/${path}`, text: decodeText(fromBase64Url(base64)) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  openInput({ input: { ...NO_INPUT, files: texts } }, `Opened ${count(texts.length, "file")}.`);
}
