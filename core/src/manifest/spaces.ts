import { entriesOf, isMappingNode, type YamlDocument } from "../yaml/document.ts";

/** No-break and zero-width spaces. Web pages and word processors put them in, and YAML reads them as letters. */
const ODD = "\\u00a0\\u200b\\u2060\\ufeff";
const ANY = `[ ${ODD}]`;
/** A run that starts with a plain space has done its job there: an odd space after it is the start of the value. */
const SEPARATOR = `(?:[${ODD}]*\\u00a0${ANY}*|[${ODD}]* +|[${ODD}]*$)`;
const QUOTED = `"(?:[^"\\\\]|\\\\.)*"|'(?:[^']|'')*'`;

export const ODD_SPACE = new RegExp(`[${ODD}]`);
const MARGIN = new RegExp(`^${ANY}*`);
const ENTRY = new RegExp(`^(${ANY}*(?:-${ANY}+)*)(${QUOTED}|[^\\s"'#[{${ODD}][^\\s#]*?)(:${SEPARATOR})`);
const ITEM = new RegExp(`^(${ANY}*(?:-${ANY}+(?=-${ANY}))*)()(-(?:--)?${SEPARATOR})`);
/** Outside quotes: the spaces next to brackets, commas, colons, a block scalar's header and a comment. */
const PUNCTUATION = new RegExp(
  `(${QUOTED})(${ANY}*)|(?<=[[\\]{},:]|^[|>][-+\\d]*|^[&*]\\S+)${ANY}+|(?<!${ANY})${ANY}+(?=[\\]}#])`,
  "g",
);

/** Whether odd spaces have broken the structure of a document that could still be read. In a value they are meant. */
export function hasOddLayout(document: YamlDocument): boolean {
  const { layout, text } = document;
  if (typeof document.value === "string") return true;
  for (let node = 0; node < layout.size; node++) {
    const keys = isMappingNode(document, node) ? entriesOf(document, node).map(({ key }) => key) : [];
    if (
      keys.some((key) => layout.kind(key) === "plain" && ODD_SPACE.test(text.slice(layout.start(key), layout.end(key))))
    )
      return true;
  }
  return false;
}

/** The entry or item whose value may go on over the next lines. */
interface OpenValue {
  readonly column: number;
  readonly hasStarted: boolean;
  readonly hadOddMargin: boolean;
  /** The indentation of the value's own lines, once the first was seen. */
  indentation?: number;
}

/** Replaces the odd spaces that indent or separate. Those inside a value stay. */
export function fixLayoutSpaces(text: string): string {
  let open: OpenValue | undefined;
  return text.replace(/[^\r\n]+/g, (line) => {
    const margin = MARGIN.exec(line)?.[0] ?? "";
    const [head, prefix = "", key = "", separator = ""] = ENTRY.exec(line) ?? ITEM.exec(line) ?? [];
    const isStructure = head !== undefined || /^["'#[\]{}]/.test(line.slice(margin.length));
    if (open && plain(margin).length > open.column && (open.hasStarted || !isStructure)) {
      return fixValueLine(line, margin, open);
    }
    const rest = line.slice((head ?? margin).length);
    const hasStarted = !/^(?:[&!]\S*\s*)*(?:[#[{]|$)/.test(rest);
    if (head !== undefined) open = { column: plain(prefix).length, hasStarted, hadOddMargin: ODD_SPACE.test(head) };
    else if (rest !== "") open = undefined;
    return (head === undefined ? plain(margin) : plain(prefix) + key + plain(separator)) + fixRest(rest, separator);
  });
}

function fixValueLine(line: string, margin: string, open: OpenValue): string {
  const spaces = line.search(/[^ ]|$/);
  if (spaces > open.column && (!open.hadOddMargin || !ODD_SPACE.test(margin))) open.indentation ??= spaces;
  if (margin !== line) open.indentation ??= margin.length;
  const width = Math.min(open.indentation ?? margin.length, margin.length);
  return plain(line.slice(0, width)) + line.slice(width);
}

/** What follows a key or a dash. An unquoted value ends at a comment only if the line has odd spaces for plain ones. */
function fixRest(rest: string, separator: string): string {
  if (/^["'[\]{}|>&*]/.test(rest))
    return rest.replace(PUNCTUATION, (all, quoted = "", after = all) => quoted + plain(after));
  return separator.includes("\u00a0") ? rest.replace("\u00a0#", " #") : rest;
}

function plain(spaces: string): string {
  return spaces.replaceAll("\u00a0", " ").replace(new RegExp(ODD_SPACE, "g"), "");
}
