/** What one chart may use. docs/render.md states the same figures. */
export const LIMITS = {
  /** Bytes of a chart, unpacked, with its subcharts. */
  chartBytes: 100 * 2 ** 20,
  /** Bytes of one file. This one is Helm's own. */
  fileBytes: 5 * 2 ** 20,
  chartFiles: 20_000,
  subchartDepth: 20,
  /** Subcharts in use, with each alias counted. */
  subcharts: 1000,
  /** Nested calls of `include`, `template` and `tpl`. */
  includeDepth: 1000,
  /** Nested blocks and parentheses in one template. */
  syntaxDepth: 200,
  /** Turns of loops, includes and calls in one render. */
  steps: 20_000_000,
  /** Items of one list. */
  listLength: 2_000_000,
  /** Bytes of one string, and of the whole output. */
  textBytes: 64 * 2 ** 20,
  /** Bytes of a string that a function takes apart into characters. */
  characterBytes: 8 * 2 ** 20,
} as const;

/** What a new value costs in steps, at about 16 bytes to a step. So the limit on steps also bounds the memory of a render. */
export const ALLOCATION_STEPS = { map: 12, entry: 3, integer: 2 } as const;

/** A chart asked for more than `LIMITS` allows. Functions that swallow errors, such as `toYaml`, must let this one pass. */
export class LimitError extends Error {}

/** Call this before making a string whose length the chart chooses. */
export function checkTextLength(length: number | bigint): void {
  if (length > LIMITS.textBytes)
    throw new LimitError(`the text is over the limit of ${LIMITS.textBytes / 2 ** 20} MiB`);
}

/** Call this before making a list whose length the chart chooses. */
export function checkListLength(length: number | bigint): void {
  if (length > LIMITS.listLength) {
    throw new LimitError(`a list of ${length} items is over the limit of ${LIMITS.listLength}`);
  }
}
