const QUOTED_PART = /^.{0,80}/su;

/** A user's key or value in backticks, on one line and cut to a readable length. */
export function code(text: string): string {
  const start = QUOTED_PART.exec(text)?.[0] ?? "";
  const shown = start.replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1)).replaceAll("`", "'");
  return `\`${shown || '""'}${start === text ? "" : "…"}\``;
}

/** "A Deployment", "An IngressClass". */
export function aKind(kind: string): string {
  return `${/^[AEIOU]/.test(kind) ? "An" : "A"} ${kind}`;
}
