import { useEffect, useState } from "react";

const kept = new Map<string, { readonly scope: string; readonly value: unknown }>();

/** State that outlasts a visit to the diff, for as long as the scope stays the same. */
export function useKeptState<T>(name: string, scope: string, initial: T): [T, (value: T) => void] {
  const last = kept.get(name);
  const [value, setValue] = useState(last?.scope === scope ? (last.value as T) : initial);
  useEffect(() => void kept.set(name, { scope, value }), [name, scope, value]);
  return [value, setValue];
}
