/** "1 Ingress", "2 NetworkPolicies". */
export function count(amount: number, noun: string): string {
  if (amount === 1 || noun === "Endpoints") return `${amount} ${noun}`;
  return `${amount} ${noun.replace(/([^aeiou])y$/, "$1ie").replace(/(s|x|ch)$/, "$1e")}s`;
}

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

/** "a, b and c". Past `most` names, or if `total` says that there are more, "a, b and 7 more". */
export function enumerate(names: readonly string[], most = names.length, total = names.length): string {
  const named = names.slice(0, most);
  const parts = total > most ? [...named, `${total - most} more`] : named;
  return parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : parts.join("");
}

/** A rule's name in quotes, or else its number. `noun` goes before a number, in a sentence that does not say "rule" itself. */
export function ruleName({ name }: { readonly name: string }, noun?: "Rule" | "rule"): string {
  const number = /^#(\d+)$/.exec(name)?.[1];
  if (number === undefined) return `“${name}”`;
  return noun ? `${noun} ${number}` : number;
}

/** A word that a POSIX shell reads as this very text. */
export function shellQuote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
