import { splitImage } from "../../kinds/images.ts";

export interface ImageChange {
  /** Null for one that is new, as `after` is for one that goes. */
  readonly before: string | null;
  readonly after: string | null;
}

/** By name, and the rest in their order, as after a move to another registry. */
export function pairImages(before: readonly string[], after: readonly string[]): ImageChange[] {
  const only = (these: readonly string[], those: readonly string[]): string[] =>
    [...new Set(these)].filter((image) => !those.includes(image));
  const [gone, come] = [only(before, after), only(after, before)];
  const take = (index: number): string | undefined => (index === -1 ? undefined : gone.splice(index, 1)[0]);
  const byName = come.map((image) => take(gone.findIndex((old) => splitImage(old).name === splitImage(image).name)));
  const paired = come.map((image, index) => ({ before: byName[index] ?? gone.shift() ?? null, after: image }));
  return [...paired, ...gone.map((image) => ({ before: image, after: null }))];
}
