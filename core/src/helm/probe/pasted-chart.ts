import type { Input } from "../../manifest/model.ts";
import { sourceInChart, subchartPath } from "../source.ts";
import { readValues, type ValuesKey } from "../values-tree.ts";
import { type Candidate, findCandidates } from "./candidates.ts";

/** Names that many charts use, commonest first. */
const COMMON_KEYS = ["commonLabels", "commonAnnotations", "podLabels", "podAnnotations", "deploymentAnnotations"];
const OTHER_KEYS = [
  "statefulsetAnnotations",
  "extraLabels",
  "customLabels",
  "additionalLabels",
  "labels",
  "annotations",
];
const COMMON_NESTED_KEYS = ["service", "serviceAccount", "ingress"].map((parent) => [parent, "annotations"]);

/** Keys to guess from: those of a chart's `values.yaml`, or with none, what most charts have. */
export function candidatesToGuess(input: Input, chartValues: string | undefined): Candidate[] {
  const usual = [...COMMON_KEYS.map((name) => [name]), ...COMMON_NESTED_KEYS];
  const scopes = chartValues === undefined ? [[], ...subchartsOf(input)] : subchartsOf(input);
  return candidatesIn(chartValues ?? "", underEach(scopes, usual));
}

/** A wrong marker does no harm, so a probe tries more names. `helm show values` leaves the subcharts' own keys out. */
export function candidatesToProbe(input: Input, chartValues: string): Candidate[] {
  const usual = [...[...COMMON_KEYS, ...OTHER_KEYS].map((name) => [name]), ...COMMON_NESTED_KEYS];
  return candidatesIn(chartValues, underEach([[], ...subchartsOf(input)], usual));
}

function candidatesIn(valuesText: string, further: readonly ValuesKey[]): Candidate[] {
  readValues(valuesText, "the chart's values");
  const chart = { name: "", version: null, valuesText, schema: null, templates: new Map(), subcharts: [] };
  return findCandidates(chart, {}, further);
}

function subchartsOf({ objects }: Input): ValuesKey[] {
  const paths = objects.map((object) => subchartPath(sourceInChart(object))).filter(({ length }) => length > 0);
  return [...new Map(paths.map((path) => [path.join("/"), path])).values()];
}

function underEach(scopes: readonly ValuesKey[], keys: readonly ValuesKey[]): ValuesKey[] {
  return scopes.flatMap((scope) => keys.map((key) => [...scope, ...key]));
}
