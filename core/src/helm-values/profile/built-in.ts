import * as z from "zod/mini";
import { Refusal } from "../../limits.ts";
import { detectChart } from "../../manifest/detect-release.ts";
import type { Input } from "../../manifest/model.ts";
import { similarity } from "./match.ts";
import { type ChartProfile, readProfile } from "./profile.ts";

export const INDEX_FILE = "index.json";

const index = z.object({
  profiles: z.array(z.object({ chart: z.string(), file: z.string().check(z.regex(/^[\w.-]+$/)) })),
});

export type ProfileIndex = z.infer<typeof index>;

/** The built-in profile that fits the input best, if any does. Reads the index, then only profiles of that name. */
export async function loadBuiltInProfile(
  input: Input,
  read: (fileName: string) => Promise<string>,
): Promise<ChartProfile | undefined> {
  const chart = detectChart(input);
  if (!chart) return undefined;
  const named = readIndex(await read(INDEX_FILE)).profiles.filter((entry) => entry.chart === chart.name);
  const profiles = await Promise.all(named.map(async ({ file }) => readProfile(await read(file))));
  const fitting = profiles.filter((profile) => similarity(profile, input) > 0);
  return fitting.sort((a, b) => similarity(b, input) - similarity(a, input))[0];
}

function readIndex(text: string): ProfileIndex {
  try {
    return index.parse(JSON.parse(text));
  } catch {
    throw new Refusal(`The list of built-in chart profiles, profiles/${INDEX_FILE}, cannot be read.`);
  }
}
