/** "1 Ingress", "2 NetworkPolicies". */
export function count(amount: number, noun: string): string {
  if (amount === 1 || noun === "Endpoints") return `${amount} ${noun}`;
  return `${amount} ${noun.replace(/([^aeiou])y$/, "$1ie").replace(/(s|x|ch)$/, "$1e")}s`;
}
