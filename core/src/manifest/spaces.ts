const ODD_SPACE = /[\u00a0\u200b\u2060]/;

/** Where spaces shape the text: the indentation, after a dash or a key, and at the end of a line. */
const SHAPING = /^[ \u00a0\u200b\u2060]*(?:-[ \u00a0]+)*(?:[\w./"'-]+:[ \u00a0]*)?|[\u00a0\u200b\u2060](?=\r?$)/gm;

export function hasOddSpaces(text: string): boolean {
  return text.includes("\u00a0") || text.includes("\u200b") || text.includes("\u2060");
}

/**
 * Web pages and word processors put in no-break and zero-width spaces, which YAML reads as letters. Returns the text with those
 * mended that shape it. `isContent` names the offsets that lie inside a quoted or block scalar, where they are meant.
 */
export function mendSpaces(text: string, isContent: (offset: number) => boolean = () => false): string {
  const mend = (part: string): string => part.replaceAll("\u00a0", " ").replace(/[\u200b\u2060]/g, "");
  if (!text.includes(" ")) return mend(text);
  for (const { 0: part, index } of text.matchAll(SHAPING)) {
    if (hasOddSpaces(part) && !isContent(index + part.search(ODD_SPACE))) return text.replace(SHAPING, mend);
  }
  return text;
}
