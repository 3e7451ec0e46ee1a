/** A no-break space where YAML needs a space: in the indentation, or after a dash or a key. */
const STRUCTURAL = /^[ \u00a0]*(?:-[ \u00a0]+)*(?:[\w./"'-]+:[ \u00a0]*)?/gm;

/**
 * Web pages and word processors turn spaces into no-break spaces, which YAML reads as letters. Returns the text with those
 * mended that shape it. `isContent` names the offsets that lie inside a quoted or block scalar, where they are meant.
 */
export function mendSpaces(text: string, isContent: (offset: number) => boolean = () => false): string {
  if (!text.includes(" ")) return text.replaceAll("\u00a0", " ");
  const isDamaged = [...text.matchAll(STRUCTURAL)].some((lead) => {
    const at = lead[0].indexOf("\u00a0");
    return at !== -1 && !isContent(lead.index + at);
  });
  return isDamaged ? text.replace(STRUCTURAL, (lead) => lead.replaceAll("\u00a0", " ")) : text;
}
