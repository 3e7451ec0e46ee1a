import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { parseDocument } from "yaml";
import { template } from "../helm/independent.ts";

// Judges a chart patch by tar, git and helm alone. It shares no code with the engine.

/** The value of each leaf, by the object's kind and name and the leaf's path. */
export type Leaves = Map<string, unknown>;

export interface RenderedObject {
  /** Starts the names of its leaves. It holds no position, since a CRD that moves changes that. */
  readonly id: string;
  readonly kind: string;
  readonly isInCrdsFolder: boolean;
  readonly value: unknown;
}

interface KubernetesObject {
  readonly kind?: string;
  readonly metadata?: { readonly name?: string };
  readonly items?: readonly KubernetesObject[];
}

export function unpack(archive: string, folder: string): string {
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", archive, "-C", folder, "--strip-components=1"]);
  return folder;
}

export function gitApply(folder: string, patchFile: string): void {
  execFileSync("git", ["apply", patchFile], { cwd: folder, stdio: "pipe" });
}

const documentsOf = (manifests: string): string[] => manifests.split(/^---.*$/m);

/** js-yaml is quicker, but it stops at a repeated key, and at some indentation that helm takes. */
function readDocument(text: string): { value: KubernetesObject | null; repeatsKey: boolean } {
  try {
    return { value: load(text) as KubernetesObject | null, repeatsKey: false };
  } catch {
    const document = parseDocument(text);
    return { value: document.toJS(), repeatsKey: document.errors.some(({ code }) => code === "DUPLICATE_KEY") };
  }
}

export function objectsOf(manifests: string): RenderedObject[] {
  const seen = new Map<string, number>();
  let source = "";
  return documentsOf(manifests).flatMap((text) => {
    source = /^# Source: (.*)/m.exec(text)?.[1] ?? source;
    const isInCrdsFolder = /^[^/]+\/(?:charts\/[^/]+\/)*crds\//.test(source);
    const document = readDocument(text).value;
    return (document?.items ?? (document ? [document] : [])).map((value) => {
      const { kind = "", metadata } = value;
      // Some test pods have a random name.
      const name = `${kind} ${kind === "Pod" ? "" : metadata?.name}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return { id: `${name} ${seen.get(name)}`, kind, isInCrdsFolder, value };
    });
  });
}

function leavesOf(manifests: string): Leaves {
  const leaves: Leaves = new Map();
  const visit = (value: unknown, path: string): void => {
    if (typeof value === "object" && value !== null) {
      for (const [key, inner] of Object.entries(value)) visit(inner, `${path} > ${key}`);
    } else if (value !== null) leaves.set(path, value);
  };
  for (const { id, value } of objectsOf(manifests)) visit(value, id);
  return leaves;
}

/** Whether a render has more documents with a repeated key than the original. Those that they share are not read. */
function repeatsMoreKeys(manifests: string, original: string): boolean {
  const countIn = (text: string, other: string) => {
    const shared = new Set(documentsOf(other));
    return documentsOf(text).filter((each) => !shared.has(each) && readDocument(each).repeatsKey).length;
  };
  return countIn(manifests, original) > countIn(original, manifests);
}

const differing = (a: Leaves, b: Leaves): string[] =>
  [...new Set([...a.keys(), ...b.keys()])].filter((leaf) => a.get(leaf) !== b.get(leaf));

/** An unpacked chart, as helm renders it before any patch. */
export class OriginalChart {
  private readonly renders = new Map<string, string | undefined>();

  /** `flags` go to every run of helm. */
  constructor(
    private readonly folder: string,
    private readonly flags: readonly string[],
  ) {}

  /** With the chart's defaults, or with one values file. Undefined if helm refuses. */
  render(valuesFile = ""): string | undefined {
    if (!this.renders.has(valuesFile)) {
      try {
        this.renders.set(valuesFile, this.template(this.folder, valuesFile));
      } catch {
        this.renders.set(valuesFile, undefined);
      }
    }
    return this.renders.get(valuesFile);
  }

  /** The files in `ci/` with which helm renders the chart. */
  testValues(): string[] {
    const ci = join(this.folder, "ci");
    const names = existsSync(ci) ? readdirSync(ci).filter((name) => /\.ya?ml$/.test(name)) : [];
    return names.map((name) => join(ci, name)).filter((file) => this.render(file) !== undefined);
  }

  /** What a patched copy renders differently without the new values. */
  changedWithoutValues(patched: string): string[] {
    return ["", ...this.testValues()].flatMap((file) => {
      const [original, text] = [this.render(file) ?? "", this.template(patched, file)];
      const changed = text === original ? [] : differing(leavesOf(original), leavesOf(text));
      return this.withoutRandom(changed, file).map((leaf) => `${file || "defaults"}: ${leaf}`);
    });
  }

  /** How many of the wanted leaves a patched copy gains with the new values, and what else changes but checksums. */
  changedWithValues(patched: string, valuesFile: string, wanted: Leaves): { made: number; unasked: string[] } {
    const [original, text] = [this.render() ?? "", this.template(patched, valuesFile)];
    const rendered = leavesOf(text);
    const changed = differing(leavesOf(original), rendered);
    const others = changed.filter((leaf) => !wanted.has(leaf) || rendered.get(leaf) !== wanted.get(leaf));
    const isChecksum = (leaf: string) =>
      !/selector|volumeClaimTemplates/i.test(leaf) && /^[\da-f]{8,}$/.test(String(rendered.get(leaf)));
    const unasked = this.withoutRandom(
      others.filter((leaf) => !isChecksum(leaf)),
      "",
    );
    if (repeatsMoreKeys(text, original)) unasked.push("a key appears twice");
    return { made: changed.length - others.length, unasked };
  }

  private template(folder: string, valuesFile: string): string {
    return template(folder, { flags: [...this.flags, ...(valuesFile ? ["-f", valuesFile] : [])] });
  }

  /** Leaves out what a further render of the original changes too, such as generated passwords. */
  private withoutRandom(leaves: readonly string[], valuesFile: string): string[] {
    if (leaves.length === 0) return [];
    const [first, second] = [this.render(valuesFile) ?? "", this.template(this.folder, valuesFile)];
    const random = new Set(differing(leavesOf(first), leavesOf(second)));
    return leaves.filter((leaf) => !random.has(leaf));
  }
}
