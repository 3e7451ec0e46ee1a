import { groupOf } from "../../kinds/kind.ts";
import type { Masker } from "../../secrets/masker.ts";
import { getOrCreate } from "../../value/maps.ts";
import { memoize } from "../../value/memoize.ts";
import { setAt } from "../../value/update.ts";
import { textAt } from "../../value/value.ts";
import { type Chart, missingDependencies } from "../chart/chart.ts";
import { ChartError } from "../chart/error.ts";
import { isInRange } from "../chart/metadata.ts";
import { goValuesOf } from "../chart/plain-values.ts";
import { mergeUserValues } from "../chart/user-values.ts";
import { resolveValues } from "../chart/values.ts";
import { decodeUtf8, encodeUtf8 } from "../template/bytes.ts";
import { Execution } from "../template/execution.ts";
import { LibraryNeeded } from "../template/function.ts";
import { assemble, type FindOrigins } from "./assemble.ts";
import { capabilitiesOf, type KubeVersion, readKubeVersion } from "./capabilities.ts";
import { checkSchemas } from "./check-schemas.ts";
import { InvalidOutput, type OutputDocument, type SplitOutput, splitOutput } from "./documents.ts";
import { asChartError } from "./errors.ts";
import { maskChartError, maskerOfFailure, maskOutputLine, outputsBesideFailures } from "./mask-error.ts";
import { type ChartScope, chartScopes, goMapOf, type Shared } from "./scope.ts";
import { type LinkedChart, linkChart, runTemplates } from "./templates.ts";
import { Tracer } from "./tracer.ts";
import type { ChartRender, LineOrigin, RenderOptions } from "./types.ts";

/** What `helm template RELEASE CHART --include-crds` gives. Rejects with a `ChartError` where Helm fails. */
export async function renderChart(chart: Chart, options: RenderOptions = {}): Promise<ChartRender> {
  for (;;) {
    try {
      return render(chart, options);
    } catch (error) {
      if (!(error instanceof LibraryNeeded)) throw error;
      await error.load();
    }
  }
}

/** For a second opinion on a chart that has been rendered, whose libraries are therefore loaded. */
export function renderIfPossible(chart: Chart, options: RenderOptions): ChartRender | undefined {
  try {
    return render(chart, { ...options, trace: false });
  } catch (error) {
    if (error instanceof ChartError || error instanceof LibraryNeeded) return undefined;
    throw error;
  }
}

/** A list finds nothing, because the objects at hand would be only a part of it. */
function lookupIn({ existing = [], namespace: own }: RenderOptions): Execution["lookup"] {
  return (apiVersion, kind, namespace, name) => {
    const found = existing.find(
      (object) =>
        object.kind === kind &&
        groupOf(String(object.apiVersion)) === groupOf(apiVersion) &&
        textAt(object, ["metadata", "name"]) === name &&
        (!namespace || namespace === (textAt(object, ["metadata", "namespace"]) ?? (own || "default"))),
    );
    return goValuesOf(found && namespace ? setAt(found, ["metadata", "namespace"], namespace) : (found ?? {}));
  };
}

/** What a chart keeps from one render to the next. */
interface Cache {
  /** By the subcharts that are enabled. */
  readonly linked: Map<string, LinkedChart>;
  /** The last output of each template. Most are the same again, and need not be read as YAML twice. */
  readonly outputs: Map<string, SplitOutput>;
}

const cacheOf = memoize((_: Chart): Cache => ({ linked: new Map(), outputs: new Map() }));

function render(chart: Chart, options: RenderOptions): ChartRender {
  const kubeVersion = readKubeVersion(options.kubeVersion);
  checkInstallable(chart, kubeVersion);
  const capabilities = capabilitiesOf(kubeVersion, options.apiVersions ?? [], options.asHelm3);
  const shared = { release: releaseOf(options), capabilities };
  const { instance, values } = resolveValues(chart, options);
  const scopes = chartScopes(instance, values, shared);
  const schemaWarnings = options.skipSchemaValidation ? [] : checkSchemas(scopes);

  const cache = cacheOf(chart);
  const linked = getOrCreate(cache.linked, scopes.map(({ folder }) => folder).join("\n"), () => linkChart(scopes));
  const tracer = options.trace ? new Tracer(scopes, shared) : undefined;
  const execution = new Execution(chart.generated, tracer, lookupIn(options));
  let outputs: Map<string, string>;
  try {
    outputs = runTemplates(linked, scopes, execution);
  } catch (error) {
    const failure = asChartError(error, execution.frame, values);
    if (!(failure instanceof ChartError)) throw failure;
    // Templates change their values, so they get new ones.
    const freshScopes = (): ChartScope[] => chartScopes(instance, resolveValues(chart, options).values, shared);
    throw maskChartError(failure, mergeUserValues(options), () => outputsBesideFailures(linked, freshScopes(), chart));
  }

  const findOrigins = tracer && originFinder(tracer);
  let documents: OutputDocument[];
  try {
    documents = [...outputs.keys()].sort().flatMap((source) => documentsOf(source, outputs.get(source) ?? "", cache));
  } catch (error) {
    if (!(error instanceof InvalidOutput)) throw error;
    // Only a trace knows which line of the template wrote the bad line.
    if (!findOrigins) return render(chart, { ...options, trace: true });
    const mask = maskerOfFailure(mergeUserValues(options), [...outputs.values()].map(decodeUtf8));
    throw invalidOutputError(error, outputs.get(error.source) ?? "", findOrigins, mask);
  }
  const notes = decodeUtf8(outputs.get(`${instance.name}/templates/NOTES.txt`) ?? "");
  const assembled = assemble(scopes, documents, findOrigins);
  const warnings = [...schemaWarnings, ...assembled.warnings];
  return { ...assembled, warnings, notes, generates: execution.turns.size > 0, trace: tracer?.trace() };
}

function checkInstallable(chart: Chart, kubeVersion: KubeVersion): void {
  const { name, type, kubeVersion: wanted } = chart.metadata;
  if (type === "library")
    throw new ChartError("invalid-chart", `${name} is a library chart, which renders nothing by itself.`);
  const missing = missingDependencies(chart).map((dependency) => dependency.name);
  if (missing.length > 0) {
    const names = [...new Set(missing)].join(", ");
    const reason = `${name} depends on ${names}, which its charts/ folder lacks. "helm dependency build" fetches what is missing.`;
    throw new ChartError("missing-dependency", reason);
  }
  if (wanted !== "" && !isInRange(kubeVersion.plain, wanted)) {
    throw new ChartError(
      "kube-version",
      `${name} requires kubeVersion ${wanted}, which Kubernetes ${kubeVersion.full} is not.`,
    );
  }
}

const RELEASE_NAME = /^[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)*$/;
const LONGEST_RELEASE_NAME = 53;

function releaseOf({
  release = "release-name",
  namespace,
  isUpgrade = false,
  revision = 1,
}: RenderOptions): Shared["release"] {
  if (release.length > LONGEST_RELEASE_NAME || !RELEASE_NAME.test(release)) {
    const rule = `It has at most ${LONGEST_RELEASE_NAME} lower-case letters, digits, "-" and ".", and starts and ends with a letter or digit.`;
    throw new ChartError("invalid-option", `${JSON.stringify(release)} is not a valid release name. ${rule}`);
  }
  return goMapOf({
    Name: release,
    Namespace: encodeUtf8(namespace || "default"),
    IsUpgrade: isUpgrade,
    IsInstall: !isUpgrade,
    Revision: BigInt(revision),
    Service: "Helm",
  });
}

function documentsOf(source: string, output: string, cache: Cache): readonly OutputDocument[] {
  if (source.endsWith("NOTES.txt")) return [];
  const split = splitOutput(source, output, cache.outputs.get(source));
  cache.outputs.set(source, split);
  return split.documents;
}

function originFinder(tracer: Tracer): FindOrigins {
  const bySource = new Map<string, LineOrigin[]>();
  return (source, firstLine, count) =>
    getOrCreate(bySource, source, () => tracer.originsOf(source)).slice(firstLine, firstLine + count);
}

function invalidOutputError(
  { code, message, source, lineIndex }: InvalidOutput,
  output: string,
  findOrigins: FindOrigins,
  mask: Masker,
): ChartError {
  const [origin] = findOrigins(source, lineIndex, 1);
  const line = maskOutputLine(decodeUtf8(output), lineIndex, origin?.writer === "text", mask);
  const reason = `YAML parse error on line ${lineIndex + 1} of the output, ${JSON.stringify(line.slice(0, 80))}: ${mask(message)}`;
  return new ChartError(code, reason, { file: source, ...origin });
}
