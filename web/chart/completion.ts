import { keyOn, type OutlinePath, parentPath } from "../common/yaml-outline.ts";
import { monaco } from "../editor/monaco.ts";
import { queryWorker } from "../engine/client.ts";
import type { KeyHelp } from "../worker/chart/values-help.ts";

type Model = monaco.editor.ITextModel;

const { Property, EnumMember } = monaco.languages.CompletionItemKind;
const SUGGEST_AGAIN = { id: "editor.action.triggerSuggest", title: "Suggest" };

/** Completion and hovers from the chart's defaults, comments and schema. Returns how to end them. */
export function completeValues(): () => void {
  const providers = [
    monaco.languages.registerCompletionItemProvider("values", {
      // A stopped render has no answers, and says so itself.
      provideCompletionItems: async (model, position) => ({
        suggestions: await suggest(model, position).catch(() => []),
      }),
    }),
    monaco.languages.registerHoverProvider("values", {
      provideHover: (model, position) => hover(model, position).catch(() => undefined),
    }),
  ];
  return () => {
    for (const provider of providers) provider.dispose();
  };
}

function pathAt(model: Model, lineNumber: number, column: number): OutlinePath {
  return parentPath(model.getLinesContent(), lineNumber - 1, column);
}

async function suggest(
  model: Model,
  { lineNumber, column }: monaco.Position,
): Promise<monaco.languages.CompletionItem[]> {
  const line = model.getLineContent(lineNumber);
  const before = line.slice(0, column - 1);
  const rangeFrom = (start: number): monaco.Range => new monaco.Range(lineNumber, start + 1, lineNumber, column);
  const key = keyOn(before);
  if (key) {
    const help = await queryWorker("chart", "describeKey", [...pathAt(model, lineNumber, key.start), key.name]);
    const range = rangeFrom(Math.min(key.end + 1, before.length));
    const gap = before.length === key.end ? " " : "";
    return (help?.choices ?? []).map((label) => ({ label, kind: EnumMember, insertText: gap + label, range }));
  }
  const margin = /^( *(?:- +)*)[\w./-]*$/.exec(before)?.[1];
  if (margin === undefined) return [];
  const keys = await queryWorker("chart", "keysUnder", pathAt(model, lineNumber, margin.length));
  const hasColon = keyOn(line) !== undefined;
  return keys.map((help) => ({
    label: { label: help.name, description: help.default?.includes("\n") ? help.type : (help.default ?? help.type) },
    kind: Property,
    documentation: { value: markdownOf(help) },
    insertText: hasColon ? help.name : `${help.name}:${OPENINGS[help.type] ?? " "}`,
    range: rangeFrom(margin.length),
    command: !hasColon && (help.type === "object" || help.choices.length > 0) ? SUGGEST_AGAIN : undefined,
  }));
}

const OPENINGS: Partial<Record<string, string>> = { object: "\n  ", array: "\n  - " };

async function hover(
  model: Model,
  { lineNumber, column }: monaco.Position,
): Promise<monaco.languages.Hover | undefined> {
  const key = keyOn(model.getLineContent(lineNumber));
  if (!key || column <= key.start || column > key.end) return undefined;
  const help = await queryWorker("chart", "describeKey", [...pathAt(model, lineNumber, key.start), key.name]);
  const range = new monaco.Range(lineNumber, key.start + 1, lineNumber, key.end);
  return help && { range, contents: [{ value: markdownOf(help) }] };
}

/** The chart's words stay text: a comment cannot bring in a link or an image. */
function markdownOf({ description, type, choices, default: preset }: KeyHelp): string {
  const escaped = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, "\\$&").replaceAll("\n", "  \n");
  const facts = [type, type !== "boolean" && choices.length > 0 && `one of ${choices.join(", ")}`].filter(Boolean);
  const block = preset?.replace(/^/gm, "    ");
  return [escaped(description), escaped(facts.join(", ")), block && `Default:\n\n${block}`]
    .filter(Boolean)
    .join("\n\n");
}
