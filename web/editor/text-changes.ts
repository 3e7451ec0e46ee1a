/** What Monaco reports of an edit. Lines and columns count from 1. */
export interface TextChange {
  readonly range: {
    readonly startLineNumber: number;
    readonly startColumn: number;
    readonly endLineNumber: number;
    readonly endColumn: number;
  };
  readonly text: string;
}

/**
 * Repeats an editor's changes, which come last first, on the file's own text. Monaco's copy has its line ends made
 * alike, and reading that back would change lines that nobody touched.
 */
export function applyChanges(text: string, changes: readonly TextChange[]): string {
  const lineStarts = [0];
  const lineEnd = /\r\n?|\n/g;
  const offsetOf = (line: number, column: number): number => {
    while (lineStarts.length < line) lineStarts.push(lineEnd.test(text) ? lineEnd.lastIndex : text.length);
    return (lineStarts[line - 1] ?? 0) + column - 1;
  };
  return changes.reduce((result, { range, text: inserted }) => {
    const start = offsetOf(range.startLineNumber, range.startColumn);
    return result.slice(0, start) + inserted + result.slice(offsetOf(range.endLineNumber, range.endColumn));
  }, text);
}

/** The one stretch in which two texts differ: `before` from `start` to `end` becomes `text`. */
export function difference(before: string, after: string): { start: number; end: number; text: string } {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let tail = 0;
  while (tail < shorter - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // Neither end may split a surrogate pair.
  if (/[\uD800-\uDBFF]/.test(before[start - 1] ?? "")) start--;
  if (tail > 0 && /[\uDC00-\uDFFF]/.test(before.at(-tail) ?? "")) tail--;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}
