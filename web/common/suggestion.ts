export interface Suggestion {
  readonly text: string;
  /** A count, or where it comes from. */
  readonly detail: string;
}

const MAX_SHOWN = 40;

/** Those that hold the typed text, each once: first the very text, then those that start with it. */
export function matching<T extends Suggestion>(suggestions: readonly T[], typed: string): T[] {
  const wanted = typed.trim().toLowerCase();
  const rank = ({ text }: T): number => {
    const lower = text.toLowerCase();
    return lower === wanted ? 0 : lower.startsWith(wanted) ? 1 : 2;
  };
  const seen = new Set<string>();
  return suggestions
    .filter(({ text }) => text.toLowerCase().includes(wanted) && !seen.has(text) && seen.add(text))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_SHOWN);
}
