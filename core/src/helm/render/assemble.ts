import { readHookEvents } from "../../apiserver/hooks.ts";
import { decodeBytes } from "../../manifest/decode.ts";
import { memoize } from "../../value/memoize.ts";
import { countBreaks } from "../../yaml/lines.ts";
import { encodeUtf8 } from "../template/bytes.ts";
import type { OutputDocument } from "./documents.ts";
import { byInstallOrder } from "./order.ts";
import type { ChartScope } from "./scope.ts";
import { contentStartsOf } from "./trace-lines.ts";
import type { ChartRender, LineOrigin, RenderedDocument, RenderWarning } from "./types.ts";

/** What wrote some lines of a template's output, counted from 0. */
export type FindOrigins = (source: string, firstLine: number, count: number) => LineOrigin[];

type Part = Pick<OutputDocument, "source" | "text" | "linesBefore" | "lineBreaks">;

/** Puts CRDs, manifests and hooks together as `helm template` prints them. */
export function assemble(
  scopes: readonly ChartScope[],
  output: readonly OutputDocument[],
  findOrigins: FindOrigins | undefined,
): Pick<ChartRender, "text" | "documents" | "warnings"> {
  const sorted = output.toSorted(byInstallOrder);
  const hooks = sorted.filter(({ hook }) => readHookEvents(hook ?? "").length > 0);
  const parts = [
    ...scopes.flatMap(crdsOf).map((part) => ({ part, role: "crd" as const })),
    ...sorted.filter(({ hook }) => hook === undefined).map((part) => ({ part, role: "manifest" as const })),
  ];
  const last = parts.at(-1)?.part;

  const documents: RenderedDocument[] = [];
  let text = last ? "" : "\n";
  let line = last ? 1 : 2;
  for (const { part, role } of [...parts, ...hooks.map((hook) => ({ part: hook, role: "hook" as const }))]) {
    const { source, linesBefore } = part;
    // Helm trims what comes before the hooks.
    const content = part === last ? part.text.trimEnd() : part.text;
    const lines = part.lineBreaks - (part === last ? countBreaks(part.text.slice(content.length)) : 0) + 1;
    let origins: LineOrigin[] | undefined;
    documents.push({
      source,
      role,
      text: content,
      line: line + 2,
      // Most lines are in CRDs, which nobody asks about.
      get origins() {
        if (findOrigins)
          origins ??= role === "crd" ? crdOrigins(source, content) : findOrigins(source, linesBefore, lines);
        return origins;
      },
    });
    const isOmitted = part === last && content === "";
    text += `---\n# Source: ${source}\n${isOmitted ? "" : `${content}\n`}`;
    line += 2 + (isOmitted ? 0 : lines);
  }
  return { text, documents, warnings: sorted.flatMap(unknownHookWarning) };
}

function unknownHookWarning({ source, kind, hook }: OutputDocument): RenderWarning[] {
  if (hook === undefined || readHookEvents(hook).length > 0) return [];
  const message = `${source}: Helm leaves out this ${kind}, since it has no hook ${JSON.stringify(hook)}.`;
  return [{ code: "unknown-hook", message }];
}

const readCrd = memoize((bytes: Uint8Array): Omit<Part, "source"> => {
  const text = decodeBytes(bytes);
  return { text, linesBefore: 0, lineBreaks: countBreaks(text) };
});

function crdsOf({ instance, folder }: ChartScope): Part[] {
  return [...instance.chart.files]
    .filter(([path]) => path.startsWith("crds/") && /\.(?:ya?ml|json)$/i.test(path))
    .map(([path, bytes]) => ({ source: `${folder}/${path}`, ...readCrd(bytes) }));
}

function crdOrigins(file: string, text: string): LineOrigin[] {
  const includeChain: LineOrigin["includeChain"] = [];
  return contentStartsOf(encodeUtf8(text)).map((offset, index) => ({
    file,
    line: index + 1,
    offset,
    writer: "text",
    includeChain,
  }));
}
