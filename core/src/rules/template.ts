import { code } from "../findings/words.ts";
import { Refusal } from "../limits.ts";
import { closest } from "../match/closest.ts";

/** Every variable of a template, with what it stands for. */
export const VARIABLES = {
  name: "the object's name",
  kind: "the object's kind",
  namespace: "the object's namespace, or else the release's",
  release: "the release's name",
  chart: "the chart's name",
  labels: "one of the object's own labels",
  annotations: "one of the object's own annotations",
  container: "the name of each container, on pods only",
} as const;

export type VariableName = keyof typeof VARIABLES;

export interface TemplateVariable {
  readonly name: VariableName;
  /** The KEY of `labels[KEY]`; empty for the variables that take none. */
  readonly key: string;
  /** As written, such as `${labels[app]}`. */
  readonly text: string;
}

export type ValueTemplate = readonly (string | TemplateVariable)[];

const NAMES = Object.keys(VARIABLES) as VariableName[];
const REFERENCE = /(\$\$\{|\$\{[^}]*\}?)/;
const ESCAPED = "$${";

export function takesKey(name: VariableName): boolean {
  return name === "labels" || name === "annotations";
}

/** Such as `${name}`, or `${labels[KEY]}`. */
export function formatVariable(name: VariableName, key = "KEY"): string {
  return `\${${name}${takesKey(name) ? `[${key}]` : ""}}`;
}

/** Throws `Refusal` for a variable that is unknown or badly written. */
export function parseTemplate(text: string): ValueTemplate {
  return text
    .split(REFERENCE)
    .map((part, index) => (index % 2 === 0 ? part : part === ESCAPED ? "${" : parseVariable(part)))
    .filter((part) => part !== "");
}

export function variablesOf(template: ValueTemplate): TemplateVariable[] {
  return template.filter((part) => typeof part !== "string");
}

/** The text, or the first variable that has no value. What a variable holds is never expanded again. */
export function expand(
  template: ValueTemplate,
  lookUp: (variable: TemplateVariable) => string | undefined,
): string | TemplateVariable {
  let result = "";
  for (const part of template) {
    const text = typeof part === "string" ? part : lookUp(part);
    if (text === undefined) return part;
    result += text;
  }
  return result;
}

function parseVariable(text: string): TemplateVariable {
  if (!text.endsWith("}")) {
    throw new Refusal(`${code(text)} has no closing \`}\`. For the text \`\${\` itself, write \`${ESCAPED}\`.`);
  }
  const [, word, key] = /^\$\{(\w+)(?:\[([^\s[\]"'$]+)\])?\}$/.exec(text) ?? [];
  const name = NAMES.find((each) => each === word);
  if (name && takesKey(name) === (key !== undefined)) return { name, key: key ?? "", text };

  const words = text.match(/\w+/g) ?? [];
  const meant = words.map((each) => closest(each, NAMES)).find(Boolean) as VariableName | undefined;
  const choices = NAMES.map((each) => code(formatVariable(each))).join(", ");
  const advice = meant ? `Did you mean ${code(formatVariable(meant))}?` : `A template can use ${choices}.`;
  throw new Refusal(`Unknown variable ${code(text)}. ${advice}`);
}
