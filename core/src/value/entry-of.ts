/** A map's entry, which is made and stored on first use. */
export function entryOf<Key, Entry>(map: Map<Key, Entry>, key: Key, create: () => NoInfer<Entry>): Entry {
  const known = map.get(key);
  if (known !== undefined) return known;
  const entry = create();
  map.set(key, entry);
  return entry;
}
