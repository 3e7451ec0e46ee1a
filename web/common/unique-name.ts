/** The name itself, or with the first number that none of the siblings has. */
export function uniqueName(wanted: string, siblings: readonly { readonly name: string }[]): string {
  const taken = new Set(siblings.map((sibling) => sibling.name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  return name;
}

/** Unique, and in order of time when sorted. `crypto.randomUUID` is missing on a page served over plain HTTP. */
export function newId(time = Date.now()): string {
  return `${time.toString(36).padStart(9, "0")}-${Math.random().toString(36).slice(2, 10)}`;
}
