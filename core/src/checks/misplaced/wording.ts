import type { Observation } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import type { PlaceName } from "../../kinds/place.ts";
import type { Home } from "../../kinds/well-known.ts";
import type { Outcome } from "../../rules/outcome.ts";
import type { Stray } from "./strays.ts";

const PLACE_PHRASES: Partial<Record<PlaceName, string>> = {
  pods: "the pod template",
  jobs: "the Job template",
  volumeClaims: "a claim template",
};

function describeHome({ place, kinds }: Home): string {
  if (place === "pods") return "the pod template";
  if (!kinds || kinds.includes("workloads")) return `the ${kinds ? "workload" : "object"} itself`;
  return `a ${kinds.map((kind) => kind.replace(/\.core$/, "")).join(" or ")}`;
}

export function observe({ known, key, field, place, home, path }: Stray, { manifest }: Outcome): Observation {
  const about = { check: "misplaced", object: manifest, path } as const;
  const form = known.fields[0] === "labels" ? "a label" : "an annotation";
  if (home === place) {
    const message = `${code(key)} is among the ${field}, but ${known.tool} reads it as ${form}.`;
    return { ...about, message, remedy: `Make it ${form}.` };
  }
  const here = PLACE_PHRASES[place.name] ?? `the ${manifest.kind} itself`;
  const there = known.homes.slice(0, 2).map(describeHome).join(" or ");
  const refusal = known.refusedElsewhere ? " Anywhere else it is refused." : "";
  return {
    ...about,
    message: `${code(key)} is on ${here}, but ${known.tool} expects it as ${form} on ${there}.${refusal}`,
    remedy: home ? `Set it with \`places: [${home.name}]\`.` : `Set it on ${there} instead.`,
  };
}
