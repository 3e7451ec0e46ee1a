const WILDCARD = /[*?]/;

export function isGlob(pattern: string): boolean {
  return WILDCARD.test(pattern);
}

/** `*` is any run of characters, `/` included, and `?` is one character. The whole text must match. */
export function compileGlob(pattern: string): (text: string) => boolean {
  if (!isGlob(pattern)) return (text) => text === pattern;
  const literals = pattern.split(WILDCARD);
  const head = literals[0] ?? "";
  const tail = literals.at(-1) ?? "";
  const accepts = compileAutomaton(pattern);
  return (text) => text.startsWith(head) && text.endsWith(tail) && accepts(text);
}

/**
 * Follows every way of matching at once, so the text is read once and nothing backtracks.
 * Bit `n` of the state says that the text so far can match the pattern's first `n` characters, stars not counted.
 */
function compileAutomaton(pattern: string): (text: string) => boolean {
  const enteredBy = new Map<string, bigint>();
  let enteredByAny = 0n;
  let beforeStar = 0n;
  let last = 1n;
  for (const character of pattern) {
    if (character === "*") {
      beforeStar |= last;
      continue;
    }
    last <<= 1n;
    if (character === "?") enteredByAny |= last;
    else enteredBy.set(character, (enteredBy.get(character) ?? 0n) | last);
  }
  return (text) => {
    let state = 1n;
    for (const character of text) {
      state = ((state << 1n) & (enteredByAny | (enteredBy.get(character) ?? 0n))) | (state & beforeStar);
    }
    return (state & last) !== 0n;
  };
}
