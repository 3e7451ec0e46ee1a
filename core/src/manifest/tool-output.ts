export interface InputLine {
  /** In the file, from 1. */
  readonly number: number;
  readonly text: string;
  /** Part of a quoted string, whatever it looks like. */
  readonly isQuoted?: boolean;
}

/** Told of each line that is left out, and of what it is. */
export type DropLine = (line: InputLine, what: string) => void;

export interface ReleaseHeader {
  name?: string;
  namespace?: string;
}

const PROMPT =
  /^(?:\([\w.-]+\) )?(?:[$%❯➜λ](?: |$)|PS [^>\n]*>|[A-Z]:\\[^>\n]*>|\[?[\w.-]+@[\w.-]+[: ][^$#%\n]*[$#%](?: |$))/;
const TOOL_MESSAGE =
  /^(?:Pulled: |Digest: sha256:|WARNING: |Warning: |[\w-]+\.go:\d+: |level=[A-Z]+ msg=|[IWE]\d{4} \d\d:\d\d|\d{4}\/\d\d\/\d\d \d\d:\d\d|Release "[^"\n]*" (?:has been|does not exist)|Hang tight while |\.\.\.Successfully got |Update Complete\. |Saving \d+ charts|Downloading \S+ from repo|Deleting outdated charts)/;
const HELM_HEADER =
  /^(?:(?:NAME|LAST DEPLOYED|NAMESPACE|STATUS|REVISION|DESCRIPTION|CHART|VERSION|APP_VERSION|APPLY_METHOD|TEST SUITE): |(?:USER-SUPPLIED|COMPUTED) VALUES: *$)/;
export const HELM_NOTES = /^NOTES:\s*$/;
const HELM_SECTION = /^(?:HOOKS|MANIFEST): *$/;

const STARTS_OUTPUT = /^(?:---|#|[{[]|`|apiVersion:|kind:|version:|rules:|layers:|NAME: |$)/;

const AFTER_BREAK = new RegExp(
  `\\n(?=\\S)(?:${[PROMPT, TOOL_MESSAGE, HELM_HEADER, HELM_SECTION, HELM_NOTES].map(({ source }) => source.slice(1)).join("|")})`,
  "m",
);

/** Whether any line might be dropped. Looking only after line breaks is what makes this fast on megabytes. */
export function mayHoldToolOutput(text: string): boolean {
  return AFTER_BREAK.test(`\n${text.slice(0, 1000)}`) || AFTER_BREAK.test(text);
}

type Part = "manifests" | "command" | "header" | "sections" | "notes";

const DESCRIPTIONS: Partial<Record<Part, string>> = {
  command: "a shell prompt",
  header: "the header of Helm's report",
  notes: "the chart's notes",
};

/** Drops prompts, messages and the frame of Helm's report. Returns the output of each command that was pasted. */
export function dropToolOutput(lines: readonly InputLine[], release: ReleaseHeader, drop: DropLine): InputLine[][] {
  const outputs: InputLine[][] = [[]];
  const lastSection = lines.findLastIndex((line) => HELM_SECTION.test(line.text));
  let part: Part = "manifests";
  for (const [index, line] of lines.entries()) {
    const { text } = line;
    if (line.isQuoted && part !== "notes" && part !== "header") {
      outputs.at(-1)?.push(line);
      continue;
    }
    const around = { previous: lines[index - 1]?.text ?? "", next: lines[index + 1]?.text ?? "" };
    part = partOf(text, part, { ...around, inReport: index < lastSection, atStart: outputs.at(-1)?.length === 0 });
    const isHeading = part === "sections" && HELM_SECTION.test(text);
    const what =
      DESCRIPTIONS[isHeading ? "header" : part] ?? (TOOL_MESSAGE.test(text) && "messages from Helm or kubectl");
    if (what) drop(line, what);
    else outputs.at(-1)?.push(line);
    if (isHeading || part === "command") outputs.push([]);
    if (part === "header") {
      release.name ??= /^NAME: (\S+)/.exec(text)?.[1];
      release.namespace ??= /^NAMESPACE: (\S+)/.exec(text)?.[1];
    }
  }
  return outputs;
}

interface Surroundings {
  readonly previous: string;
  readonly next: string;
  /** Whether a `HOOKS:` or `MANIFEST:` line is still to come. */
  readonly inReport: boolean;
  /** Whether this command has printed nothing yet. */
  readonly atStart: boolean;
}

function partOf(text: string, current: Part, { previous, next, inReport, atStart }: Surroundings): Part {
  const continues = (line: string): boolean => /[\\`]$/.test(line);
  if (current === "command" && continues(previous)) return "command";
  if (current === "notes") {
    // Notes may say anything, so only the unmistakable start of further output ends them.
    if (text === "---" && next.startsWith("# Source: ")) return "manifests";
    if (text.startsWith("NAME: ") && inReport && /^(LAST DEPLOYED|NAMESPACE): /.test(next)) return "header";
    return PROMPT.test(text) && /^(---|apiVersion:)/.test(next) ? "command" : "notes";
  }
  // In the middle of a document, what looks like a prompt is the rest of a quoted string.
  const endsOutput = atStart || continues(text) || STARTS_OUTPUT.test(next) || mayHoldToolOutput(next);
  if (PROMPT.test(text) && endsOutput) return "command";
  if (HELM_SECTION.test(text)) return "sections";
  if (HELM_HEADER.test(text) && (inReport || HELM_HEADER.test(next))) return "header";
  if (HELM_NOTES.test(text)) return "notes";
  if (current === "header" && /^(?:---\s*$|# Source: )/.test(text)) return "manifests";
  if (current === "header" && /^[A-Z _]+: ./.test(previous) && /^(?:apiVersion|kind):/.test(text)) return "manifests";
  return current === "command" ? "manifests" : current;
}
