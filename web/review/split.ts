interface Typed {
  readonly type: "same" | "added" | "removed";
}

/** A unified diff's lines as rows of before and after. Removed lines are shown beside the added ones that follow them. */
export function sideBySide<Line extends Typed>(lines: readonly Line[]): [Line | undefined, Line | undefined][] {
  const rows: [Line | undefined, Line | undefined][] = [];
  let firstOpen = 0;
  for (const line of lines) {
    if (line.type === "removed") rows.push([line, undefined]);
    else if (line.type === "same") firstOpen = rows.push([line, line]);
    else {
      rows[firstOpen] = [rows[firstOpen]?.[0], line];
      firstOpen++;
    }
  }
  return rows;
}

/** The lines without the indentation that they share, which would take most of a half-width column. */
export function unindented<Line extends { readonly text: string }>(lines: readonly Line[]): Line[] {
  const depths = lines.map(({ text }) => text.search(/[^ ]/)).filter((depth) => depth >= 0);
  const shared = Math.min(...depths);
  return lines.map((line) => ({ ...line, text: line.text.slice(shared) }));
}
