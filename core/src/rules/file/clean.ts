import { type Cleaned, dropNoise } from "../../manifest/noise.ts";
import { hasOddSpaces, mendSpaces } from "../../manifest/spaces.ts";

const OPENING_KEY = /^[ \t\u00a0]*(?:version|layers|rules|customPlaces):/m;

/** Rules travel through chats and wikis as manifests do, and pick up the same fences, margins and no-break spaces. */
export function cleanRuleText(text: string): Cleaned {
  return dropNoise(hasOddSpaces(text) ? mendSpaces(text) : text, OPENING_KEY);
}
