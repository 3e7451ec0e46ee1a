import type { RenderDetails, TemplateLine } from "../findings/finding.ts";
import { enumerate } from "../findings/words.ts";
import { groupBy } from "../value/maps.ts";
import { countBreaks } from "../yaml/lines.ts";
import type { ConfiguredChart } from "./configured-chart.ts";
import type { ChartRender, RenderedDocument, RenderTrace } from "./render/types.ts";
import { findUnusedValues } from "./usage/unused-values.ts";

const QUESTIONS: Record<keyof RenderTrace["asked"], string> = {
  isUpgrade: "`.Release.Revision`, `.Release.IsInstall` or `.Release.IsUpgrade`",
  capabilities: "`.Capabilities`",
  lookup: "`lookup`",
};

const MAX_TEMPLATES_NAMED = 3;

/** What a traced render knows beyond its text. Lines count in `shown`, if that is another render of the release, such as helm's. */
export function renderDetails(release: ConfiguredChart, traced: ChartRender, shown = traced.text): RenderDetails {
  let placed: PlacedDocument[] | undefined;
  return {
    findings: () => findUnusedValues(release, traced),
    templateAt(line) {
      placed ??= placeDocuments(traced, shown);
      const found = placed.findLast((each) => each.line <= line);
      return found?.document && templateLine(found.document, line - found.line - 1);
    },
    dependencies: describeDependencies(traced.trace),
  };
}

interface PlacedDocument {
  /** That of its `# Source:` comment. */
  readonly line: number;
  readonly document: RenderedDocument | undefined;
}

/** Helm's versions differ in blank lines and in the order of kinds, so a document is known by its template and kind. */
function placeDocuments({ documents }: ChartRender, text: string): PlacedDocument[] {
  const idOf = (source: string, body: string): string => `${source} ${/^kind:.*/m.exec(body)?.[0]}`;
  const waiting = groupBy(documents, (document) => idOf(document.source, document.text));
  let line = 1;
  return text.split(/^(?=# Source: )/m).map((part) => {
    const source = /^# Source: (.*\S)/.exec(part)?.[1] ?? "";
    const placed = { line, document: waiting.get(idOf(source, part))?.shift() };
    line += countBreaks(part);
    return placed;
  });
}

/** `index` counts the document's lines from 0. */
function templateLine({ source, role, origins }: RenderedDocument, index: number): TemplateLine | undefined {
  if (role === "crd") return { file: source, line: Math.max(1, index + 1), includedFrom: [] };
  const origin = origins?.[Math.max(0, index)];
  const includedFrom = origin?.includeChain.map(({ file, line }) => ({ file, line })) ?? [];
  return origin && { file: origin.file, line: origin.line, includedFrom };
}

function describeDependencies(trace: RenderTrace | undefined): string[] {
  const uses = (Object.keys(QUESTIONS) as (keyof typeof QUESTIONS)[]).flatMap((question) => {
    const files = new Set(trace?.asked[question].map(({ file }) => file).filter((file) => !file.endsWith("NOTES.txt")));
    const names = [...files].map((file) => `\`${file}\``);
    return names.length > 0 ? `${QUESTIONS[question]} in ${enumerate(names, MAX_TEMPLATES_NAMED)}` : [];
  });
  return uses.length > 0
    ? [`A cluster may get other objects than this render has. The chart uses ${uses.join("; ")}.`]
    : [];
}
