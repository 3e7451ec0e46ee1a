/** The name itself, or with the first number that none of the siblings has. */
export function freeName(wanted: string, siblings: readonly { readonly name: string }[]): string {
  const taken = new Set(siblings.map((sibling) => sibling.name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  return name;
}
