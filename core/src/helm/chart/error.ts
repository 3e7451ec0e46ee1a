import { Refusal } from "../../limits.ts";

export type ChartErrorCode =
  /** The archive is damaged, or holds a path that leaves the chart. */
  | "archive"
  /** Chart.yaml, .helmignore or the chart's layout. */
  | "invalid-chart"
  | "missing-dependency"
  /** The release name or the Kubernetes version. */
  | "invalid-option"
  /** A values file or a `--set` cannot be read, or gives a subchart something other than a mapping. */
  | "invalid-values"
  | "schema"
  | "kube-version"
  | "template-syntax"
  /** A template went wrong while it ran. */
  | "template"
  /** The chart called `fail`, or `required` without a value. `reason` is the chart's own message. */
  | "chart-failed"
  /** A template's output is not YAML. */
  | "invalid-output"
  | "limit";

export interface TemplatePosition {
  /** As in a `# Source:` line, such as `shop/charts/db/templates/service.yaml`. `chartFileAt` finds the file. */
  readonly file: string;
  /** From 1. */
  readonly line: number;
  /** Bytes from the start of the file, after any byte order mark. */
  readonly offset: number;
}

export type ValuesPath = readonly (string | number)[];

export interface SchemaViolation {
  readonly valuesPath: ValuesPath;
  readonly message: string;
}

export interface ChartErrorPlace {
  readonly file?: string;
  readonly line?: number;
  /** The calls of `include`, `template` and `tpl` that led there, from the innermost. */
  readonly includeChain?: readonly TemplatePosition[];
  /** The value that was missing or wrong, from the top chart's values. */
  readonly valuesPath?: ValuesPath;
  /** For `schema`: each value that it refuses. */
  readonly violations?: readonly SchemaViolation[];
}

const CALLERS_SHOWN = 8;

/** Why a chart cannot be opened or rendered. The message holds the reason and the whole place. */
export class ChartError extends Refusal implements ChartErrorPlace {
  override readonly name = "ChartError";
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly includeChain: readonly TemplatePosition[];
  readonly valuesPath: ValuesPath | undefined;
  readonly violations: readonly SchemaViolation[];

  constructor(
    readonly code: ChartErrorCode,
    readonly reason: string,
    place: ChartErrorPlace = {},
  ) {
    super(describe(reason, place));
    this.file = place.file;
    this.line = place.line;
    this.includeChain = place.includeChain ?? [];
    this.violations = place.violations ?? [];
    this.valuesPath = place.valuesPath ?? this.violations[0]?.valuesPath;
  }
}

function describe(reason: string, { file, line, includeChain = [], valuesPath }: ChartErrorPlace): string {
  const where = file === undefined ? "" : `${file}${line === undefined ? "" : `:${line}`}: `;
  // Recursion repeats the same lines.
  const callers = [...new Set(includeChain.map((caller) => `  included from ${caller.file}:${caller.line}`))];
  const hidden = callers.length - CALLERS_SHOWN;
  return [
    where + reason,
    ...(valuesPath?.length ? [`  value: ${valuesPathName(valuesPath)}`] : []),
    ...callers.slice(0, CALLERS_SHOWN),
    ...(hidden > 0 ? [`  and ${hidden} more`] : []),
  ].join("\n");
}

/** As people write it: `ingress.hosts[0].name`. */
export function valuesPathName(path: ValuesPath): string {
  const steps = path.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return `.${/^[^.[\]\s]+$/.test(step) ? step : JSON.stringify(step)}`;
  });
  return steps.join("").replace(/^\./, "");
}
