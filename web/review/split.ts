interface Typed {
  readonly type: "same" | "added" | "removed";
}

/** A unified diff's lines as rows of before and after. Removed lines stand beside the added ones that follow them. */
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
