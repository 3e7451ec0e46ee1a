import { shallow } from "zustand/shallow";
import { type Chart, openChart, withFiles } from "#core/helm/index.ts";
import { type PackedChart, unpackChart } from "#core/share/index.ts";

/** The new chart, the deployed one, and one that is being looked at before it replaces either. */
const CHARTS_KEPT = 3;

let recent: { readonly packed: PackedChart; readonly chart: Promise<Chart> }[] = [];

/** Gives the same chart for the same content, so that its parsed templates and its random values last. */
export function openPacked(packed: PackedChart): Promise<Chart> {
  const entry = recent.find((known) => isSame(known.packed, packed)) ?? { packed, chart: open(packed) };
  recent = [entry, ...recent.filter((other) => other !== entry)].slice(0, CHARTS_KEPT);
  return entry.chart;
}

async function open(packed: PackedChart): Promise<Chart> {
  const { content, added } = unpackChart(packed);
  const chart = await openChart(content);
  return added.length > 0 ? withFiles(chart, added) : chart;
}

/** By content, since each message from the page brings a copy. */
function isSame(a: PackedChart, b: PackedChart): boolean {
  const textsOf = ({ archive, files = [], added = [] }: PackedChart): (string | undefined)[] => [
    archive,
    ...[...files, ...added].flatMap(({ path, base64 }) => [path, base64]),
  ];
  return a === b || shallow(textsOf(a), textsOf(b));
}
