import type { Finding, ObjectRef } from "./findings/finding.ts";
import { refOf } from "./manifest/describe.ts";
import type { SourceFile } from "./manifest/model.ts";
import type { Outcome } from "./rules/outcome.ts";
import { type Run, run } from "./run.ts";

export interface PreviewRequest {
  /** Manifests, as YAML or JSON. */
  readonly files: readonly SourceFile[];
  /** Rule files, as text or with a name for messages. Later ones are later layers. */
  readonly rules?: readonly (string | SourceFile)[];
  /** The release namespace. It stands in for a namespaced object that names none, and is never written. */
  readonly namespace?: string;
  /** What is deployed. By default, the input. */
  readonly against?: readonly SourceFile[] | SourceFile | string;
  /** Nothing is deployed yet. */
  readonly firstInstall?: boolean;
  /** Applied by server-side apply, Helm or Flux, which keep no copy of the object in an annotation. */
  readonly serverSide?: boolean;
}

export interface ReportedObject extends ObjectRef {
  readonly changed: boolean;
  /** The manifests that a ConfigMap holds as text, if it has any. */
  readonly embedded?: readonly ReportedObject[];
}

export interface Report {
  readonly objects: readonly ReportedObject[];
  readonly findings: readonly Finding[];
}

export interface Preview extends Report {
  /** The edited manifests, as one stream. Deploy it only if no finding is an error. */
  readonly output: string;
}

/** Applies rules to manifests and checks the result. Synchronous, and never throws on user input. */
export function preview(request: PreviewRequest): Preview {
  const result = runPreview(request);
  return { ...summarize(result), output: result.output() };
}

export function runPreview({
  files,
  rules = [],
  namespace,
  against = [],
  firstInstall,
  serverSide,
}: PreviewRequest): Run {
  const deployed = [against].flat().map((file) => (typeof file === "string" ? { name: "against", text: file } : file));
  return run({ files, rules, namespace, against: deployed, firstInstall, serverSide });
}

export function summarize(result: Run): Report {
  return { objects: result.outcomes.map(reportObject), findings: result.findings() };
}

function reportObject({ manifest, changes, embedded }: Outcome): ReportedObject {
  return {
    ...refOf(manifest),
    changed: changes.length > 0,
    ...(embedded.length > 0 && { embedded: embedded.map(reportObject) }),
  };
}
