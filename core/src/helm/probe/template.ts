/** A literal, a function's name, a reference such as `$a.b`, or a pipeline in brackets with the fields after it. */
export type Operand = string | { readonly pipeline: Pipeline; readonly fields: readonly string[] };
export type Pipeline = readonly (readonly Operand[])[];

export interface Action {
  /** The template's own text since the last action. */
  readonly textBefore: string;
  readonly keyword: string | undefined;
  /** Those that it declares or assigns. */
  readonly variables: readonly string[];
  /** Whether it gives a variable a further value, with `=`. */
  readonly reassigns: boolean;
  readonly pipeline: Pipeline;
}

const ACTION = /\{\{-?([\s\S]*?)-?\}\}/g;
const STATEMENT = /^\s*(?:(if|with|range|define|block|end|else)\b)?\s*(?:(\$\w*)\s*(?:,\s*(\$\w*)\s*)?(:?=))?([\s\S]*)/;
const TOKEN = /"(?:[^"\\]|\\.)*"|`[^`]*`|\)(?:\.\w+)*|[(|]|[^\s()|"`]+/g;

/** Reads a Go template leniently: whether it is valid is for Helm to say. */
export function parseTemplate(text: string): Action[] {
  let end = 0;
  return [...text.matchAll(ACTION)].map(({ 0: whole, 1: inside = "", index }) => {
    const textBefore = text.slice(end, index);
    end = index + whole.length;
    const [, keyword, first, second, sign, rest = ""] = inside.match(STATEMENT) ?? [];
    const tokens = rest.startsWith("/*") ? [] : (rest.match(TOKEN) ?? []);
    const variables = [first, second].filter((name) => name !== undefined);
    return {
      textBefore,
      keyword,
      variables,
      reassigns: sign === "=",
      pipeline: parsePipeline(tokens.values()).pipeline,
    };
  });
}

function parsePipeline(tokens: ArrayIterator<string>): Exclude<Operand, string> {
  const pipeline: Operand[][] = [[]];
  for (const token of tokens) {
    if (token.startsWith(")")) return { pipeline, fields: token.split(".").slice(1) };
    if (token === "|") pipeline.push([]);
    else pipeline.at(-1)?.push(token === "(" ? parsePipeline(tokens) : token);
  }
  return { pipeline, fields: [] };
}

/** The body of each `define`, up to and with its `end`, by its name. */
export function helpersIn(actions: readonly Action[]): [string, Action[]][] {
  const open: number[] = [];
  return actions.flatMap(({ keyword }, index): [string, Action[]][] => {
    if (keyword && keyword !== "else" && keyword !== "end") open.push(index);
    const start = keyword === "end" ? (open.pop() ?? index) : index;
    const name = actions[start]?.keyword === "define" && start < index && actions[start].pipeline[0]?.[0];
    return typeof name === "string" ? [[name.slice(1, -1), actions.slice(start + 1, index + 1)]] : [];
  });
}
