import { FATAL_CHECKS } from "../../findings/catalog.ts";
import { Refusal } from "../../limits.ts";
import type { Input } from "../../manifest/model.ts";
import { readManifests } from "../../manifest/read.ts";
import { memoize } from "../../value/memoize.ts";
import type { Mapping } from "../../value/value.ts";
import { ChartError } from "../chart/error.ts";

/** Renders the chart with the user's values and then these. Rejects with a `RenderFailure` or `ChartError` if the chart will not. */
export type Render = (values: Mapping) => Promise<string>;

/** The chart gave no usable manifests for these values, as against helm being missing or broken. */
export class RenderFailure extends Refusal {}

/** A render that has been read. Its failure is an answer too. */
export type TrialRender = (values: Mapping) => Promise<Input | Refusal>;

/** Documents that `earlier` has too are not parsed again. */
export function readRender(text: string, earlier?: Input): Input {
  const input = readManifests([{ name: "the render", text }], earlier && { readings: documentsOf(earlier) });
  const fatal = input.findings.find(({ check }) => FATAL_CHECKS.includes(check));
  if (!fatal) return input;
  const place = fatal.location ? ` at line ${fatal.location.line}` : "";
  throw new RenderFailure(`The render cannot be read${place}. ${fatal.message}`);
}

export function createTrialRender(render: Render, baseline: Input): TrialRender {
  return async (values) => {
    try {
      return readRender(await render(values), baseline);
    } catch (error) {
      if (error instanceof RenderFailure || error instanceof ChartError) return error;
      throw error;
    }
  };
}

const documentsOf = memoize(({ files }: Input) => {
  const sections = files.flatMap((file) => file.sections);
  return new Map(sections.flatMap(({ text, document }) => (document ? [[text, { text, document }]] : [])));
});
