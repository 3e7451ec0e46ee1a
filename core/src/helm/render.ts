import { FATAL_CHECKS } from "../findings/catalog.ts";
import { Refusal } from "../limits.ts";
import type { Input } from "../manifest/model.ts";
import { readManifests } from "../manifest/read.ts";
import type { Mapping } from "../value/value.ts";

/** Renders the chart with the user's values and then these. Rejects with `RenderFailure` if the chart will not. */
export type Render = (values: Mapping) => Promise<string>;

/** The chart gave no usable manifests for these values, as against helm being missing or broken. */
export class RenderFailure extends Refusal {}

export function readRender(text: string): Input {
  const input = readManifests([{ name: "the render", text }]);
  const fatal = input.observations.find(({ check }) => FATAL_CHECKS.includes(check));
  if (!fatal) return input;
  const place = fatal.location ? ` at line ${fatal.location.line}` : "";
  throw new RenderFailure(`The render cannot be read${place}. ${fatal.message}`);
}

/** For trials, where a failure is an answer too. */
export async function tryRender(render: Render, values: Mapping): Promise<Input | RenderFailure> {
  try {
    return readRender(await render(values));
  } catch (error) {
    if (error instanceof RenderFailure) return error;
    throw error;
  }
}
