import type { Mapping } from "../../value/value.ts";
import type { TemplatePosition, ValuesPath } from "../chart/error.ts";
import type { UserValues } from "../chart/user-values.ts";

export interface RenderOptions extends UserValues {
  /** By default `release-name`, as in `helm template`. */
  readonly release?: string;
  /** By default `default`. */
  readonly namespace?: string;
  readonly kubeVersion?: string;
  /** Added to those that Helm knows without a cluster. */
  readonly apiVersions?: readonly string[];
  readonly isUpgrade?: boolean;
  /** By default 1. Like the next two, it has no flag in `helm template`. */
  readonly revision?: number;
  /** The objects that `lookup` finds. */
  readonly existing?: readonly Mapping[];
  /** Merges values as Helm 3 does, and gives that version. */
  readonly asHelm3?: boolean;
  readonly skipSchemaValidation?: boolean;
  /** Also works out the `trace` and each document's `origins`, which makes a render slower. */
  readonly trace?: boolean;
}

export interface ChartRender {
  /** What `helm template --include-crds` prints. */
  readonly text: string;
  /** The parts of `text`, in its order. */
  readonly documents: readonly RenderedDocument[];
  /** The top chart's NOTES.txt. */
  readonly notes: string;
  readonly warnings: readonly RenderWarning[];
  /** Whether a template asked for a random value or the time. */
  readonly generates: boolean;
  readonly trace: RenderTrace | undefined;
}

export interface RenderedDocument {
  /** What its `# Source:` line names. */
  readonly source: string;
  /** A `crd` is a whole file of `crds/`, which may hold several YAML documents. */
  readonly role: "crd" | "manifest" | "hook";
  /** Without the `---` and `# Source:` lines. */
  readonly text: string;
  /** The line of the render's `text` on which this `text` starts, from 1. */
  readonly line: number;
  /** With `trace`: what wrote each line of this `text`. */
  readonly origins: readonly LineOrigin[] | undefined;
}

export interface RenderWarning {
  readonly code: "schema-not-checked" | "unknown-hook";
  readonly message: string;
}

/** The text or action that wrote a line's first character after its indentation. */
export interface LineOrigin extends TemplatePosition {
  /** For `text`, the offset is that character's. For an `action`, it is that of the `{{`. */
  readonly writer: "text" | "action";
  /** The `{{` of the calls of `include`, `template` and `tpl` that led there, from the innermost. */
  readonly includeChain: readonly TemplatePosition[];
}

export interface ValueRead {
  /** From the top chart's values. A subchart's read of a global is listed under both of its paths. */
  readonly path: ValuesPath;
  /** Whether the values had it. */
  readonly isSet: boolean;
  /** Whether all that is under it was used at once, as by `toYaml`. */
  readonly isWhole: boolean;
  /** Whether `range` or `keys` went through its entries, so that any key under it may count. */
  readonly isIterated: boolean;
  /** The `{{` of each action that read it. */
  readonly positions: readonly TemplatePosition[];
}

export interface RenderTrace {
  /** Each path once, with every step on the way to it. */
  readonly reads: readonly ValueRead[];
  /** What the chart looked for in `.Capabilities.APIVersions`, and did not find. */
  readonly missingApis: readonly string[];
  readonly readsKubeVersion: boolean;
  /** The templates in which a `lookup` found nothing, by their `# Source:` names. */
  readonly lookingUp: readonly string[];
  /** Where the chart asked for what a cluster or an upgrade would answer differently. `.Release.IsInstall` and `.Release.Revision` count as `isUpgrade`. */
  readonly asked: Readonly<Record<"lookup" | "capabilities" | "isUpgrade", readonly TemplatePosition[]>>;
}
