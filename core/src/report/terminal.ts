/** Control characters but the tab, Unicode's line ends, and the marks that reorder text. */
const UNPRINTABLE = /(?!\t)[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** The user's text as one line that a terminal or a log shows and does not obey. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A message that may run over several lines. A bar starts each further one, so that none can pass for a command to a CI runner. */
export function messageLines(text: string): string[] {
  return text.split(/\r?\n/).map((line, index) => (index === 0 ? line : `  | ${line.replace(/^ {2}/, "")}`));
}
