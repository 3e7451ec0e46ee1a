/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A map's entry, which is created and stored on first use. */
export function getOrCreate<Key, Entry>(map: Map<Key, Entry>, key: Key, create: () => NoInfer<Entry>): Entry {
  const known = map.get(key);
  if (known !== undefined) return known;
  const entry = create();
  map.set(key, entry);
  return entry;
}

export function commonest(names: readonly string[]): string | undefined {
  return [...groupBy(names, (name) => name)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}
