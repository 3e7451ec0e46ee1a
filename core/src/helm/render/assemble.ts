import { readHookEvents } from "../../apiserver/hooks.ts";
import { decodeBytes } from "../../manifest/decode.ts";
import { encodeUtf8 } from "../template/bytes.ts";
import type { OutputDocument } from "./documents.ts";
import { byInstallOrder } from "./order.ts";
import type { ChartScope } from "./scope.ts";
import { countLineBreaks } from "./sections.ts";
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
    const lines = part.lineBreaks - (part === last ? countLineBreaks(part.text.slice(content.length)) : 0) + 1;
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
  return [
    {
      code: "unknown-hook",
      message: `${source}: Helm leaves out this ${kind}, since it has no hook ${JSON.stringify(hook)}.`,
    },
  ];
}

const crdTexts = new WeakMap<Uint8Array, Pick<Part, "text" | "lineBreaks">>();

function crdsOf({ instance, folder }: ChartScope): Part[] {
  const crds = [...instance.chart.files].filter(
    ([path]) => path.startsWith("crds/") && /\.(?:ya?ml|json)$/i.test(path),
  );
  return crds.map(([path, bytes]) => {
    let crd = crdTexts.get(bytes);
    if (!crd) {
      const text = decodeBytes(bytes);
      crd = { text, lineBreaks: countLineBreaks(text) };
      crdTexts.set(bytes, crd);
    }
    return { source: `${folder}/${path}`, linesBefore: 0, ...crd };
  });
}

const NO_CALLERS: LineOrigin["includeChain"] = [];

function crdOrigins(file: string, text: string): LineOrigin[] {
  let offset = 0;
  return encodeUtf8(text)
    .split("\n")
    .map((content, index) => {
      const start = offset + Math.max(content.search(/[^ \t]/), 0);
      offset += content.length + 1;
      return { file, line: index + 1, offset: start, writer: "text", includeChain: NO_CALLERS };
    });
}
