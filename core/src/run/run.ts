import { ANY_DEPLOYER, DEPLOYERS, type DeployerName } from "../apiserver/deployers.ts";
import { schemaFor } from "../apiserver/fields/field-errors.ts";
import type { TrackingLabel } from "../apiserver/tracking.ts";
import type { CheckContext } from "../checks/check.ts";
import { type DeployedPairing, pairsOf } from "../checks/deployed/pairing.ts";
import { runChecks } from "../checks/run-checks.ts";
import { submissionsOf } from "../checks/submissions.ts";
import { FATAL_CHECKS } from "../findings/catalog.ts";
import type { Finding, RawFinding, RenderDetails } from "../findings/finding.ts";
import { createCatalog, type KindCatalog } from "../kinds/catalog.ts";
import type { KindedObject } from "../kinds/kind.ts";
import { detectRelease, type ReleaseIdentity, type ReleaseOptions } from "../manifest/detect-release.ts";
import type { Input, Manifest, SourceFile } from "../manifest/model.ts";
import { type DocumentCache, readManifests } from "../manifest/read.ts";
import { writeManifests } from "../manifest/write.ts";
import { type ApplyCache, applyRules } from "../rules/apply/apply.ts";
import { compileMatcher, type RuleContext } from "../rules/filter.ts";
import type { Rule, RuleSet } from "../rules/model.ts";
import { enabledRules } from "../rules/model.ts";
import { explainMiss } from "../rules/near-miss.ts";
import type { Outcome, RuleUsage } from "../rules/outcome.ts";
import { parseRules } from "../rules/parse.ts";
import type { Masker, SecretText } from "../secrets/masker.ts";
import { maskerFor } from "../secrets/texts.ts";
import { areSame, once } from "../value/memoize.ts";
import type { Mapping } from "../value/value.ts";
import { aliasExpansions, inReadingOrder, ruleFileFinding, toFinding } from "./findings.ts";

export interface RunRequest extends ReleaseOptions {
  readonly files: readonly SourceFile[];
  /** Rule files, as text or with a name for messages. Later ones are later layers. */
  readonly rules: readonly (string | SourceFile)[];
  /** For an input that is one chart's render. */
  readonly render?: RenderDetails;
  /** The user's Helm values, for a render. Those that it puts into a Secret are masked wherever they turn up. */
  readonly values?: Mapping;
  /** What the input has from Secrets elsewhere. It is masked too. */
  readonly secrets?: readonly SecretText[];
  /** The objects that a rule reaches only if its `kinds` names them. */
  readonly isSpared?: RuleContext["isSpared"];
  /** What a repository's reports call the release. */
  readonly releaseId?: string;
  /** What is deployed, if that is not the input. */
  readonly against?: readonly SourceFile[];
  /** `against` is this release's earlier render and nothing else, so all of it that the input lacks is removed. */
  readonly isSameRelease?: boolean;
  /** Why the deployer deletes nothing, as a clause. */
  readonly keptBecause?: string;
  /** The whole release goes, for which Argo CD has other rules than for pruning. */
  readonly isUninstall?: boolean;
  /** Flux's policy for the files of `crds/` at an upgrade. */
  readonly upgradesCrds?: string;
  /** For a chart: lowers or drops the findings that another render of it would not have. */
  readonly qualify?: (findings: readonly Finding[], context: CheckContext) => readonly Finding[];
  /** For a chart: a glob for each name that the next render has otherwise, by the object's kind and name. */
  readonly generatedNames?: () => ReadonlyMap<string, string>;
  /** Nothing is deployed yet. */
  readonly firstInstall?: boolean;
  /** The tool that applies the objects. */
  readonly deployer?: DeployerName;
  /** The checks see the objects with it. The output stays without. */
  readonly trackingLabel?: TrackingLabel;
  /** The cluster's version, which decides what is served. */
  readonly kubeVersion?: string;
  /** CRDs that the cluster gets from elsewhere. Custom resources are held to them, and the rules do not see them. */
  readonly crds?: readonly KindedObject[];
  /** Stops after this layer, counted from 0. */
  readonly throughLayer?: number;
  /** Checks only for what the rules cause, which is faster. A deployed state is always compared in full. */
  readonly onlyCaused?: boolean;
}

/** Rules applied to an input. The checks and the text cost the most, so each is worked out when first asked for. */
export interface Run {
  readonly request: RunRequest;
  readonly input: Input;
  readonly release: ReleaseIdentity;
  readonly ruleSet: RuleSet;
  readonly catalog: KindCatalog;
  readonly context: RuleContext;
  readonly outcomes: readonly Outcome[];
  /** One per rule that ran. */
  readonly usage: readonly RuleUsage[];
  /** The errors after which the output is not what was asked for. */
  readonly fatal: readonly Finding[];
  /** Masks the secret values in any text about this run. Findings have been through it. */
  readonly mask: Masker;
  findings(): readonly Finding[];
  /** Undefined unless a deployed state was given, and both sides could be read. */
  pairs(): DeployedPairing | undefined;
  /** Whether an object's fields are checked. That takes a built-in kind, or its CRD. */
  hasSchema(outcome: Outcome): boolean;
  output(): string;
  /** Why a rule did not match an object, as a sentence. Undefined if it did. */
  whyNot(rule: Rule, manifest: Manifest): string | undefined;
}

/** What one run leaves for the next, so that only changed text is read again, and only changed rules run again. */
export interface RunCache {
  readonly input: ReadingCache;
  readonly against: ReadingCache;
  ruleSet?: RuleSet;
  /** It holds for as long as all of `holdsFor` stays the same. */
  applied?: ApplyCache & { readonly holdsFor: readonly unknown[] };
}

interface ReadingCache extends DocumentCache {
  last?: { readonly files: readonly SourceFile[]; readonly input: Input };
}

export function createRunCache(): RunCache {
  return { input: { readings: new Map() }, against: { readings: new Map() } };
}

export function namedRules(rules: RunRequest["rules"] = []): SourceFile[] {
  return rules.map((file, index) => (typeof file === "string" ? { name: rulesName(index), text: file } : file));
}

/** Never throws on user input: whatever is wrong with it is a finding. */
export function run(request: RunRequest, cache: RunCache = createRunCache()): Run {
  const input = readCached(request.files, cache.input);
  const against =
    request.against?.length && !request.firstInstall ? readCached(request.against, cache.against, true) : undefined;
  const ruleSet = parseRules(namedRules(request.rules), cache.ruleSet);
  cache.ruleSet = ruleSet;
  const release = detectRelease(input, request);
  const scope = {
    catalog: createCatalog(input.objects, ruleSet.customPlaces),
    release,
    isSpared: request.isSpared,
    releaseId: request.releaseId,
    // A guess must not decide which objects a rule matches, or which are compared.
    namespace: release.guessed.includes("namespace") ? undefined : release.namespace,
  };

  const layers = ruleSet.layers.slice(0, (request.throughLayer ?? ruleSet.layers.length) + 1);
  const rules = enabledRules(layers);
  const wasRefused = input.files.length < request.files.length;
  const holdsFor = [input, scope.catalog, JSON.stringify(release), request.isSpared, request.releaseId];
  if (!areSame(cache.applied?.holdsFor ?? [], holdsFor)) cache.applied = { holdsFor };
  const {
    outcomes,
    usage,
    findings: applied,
  } = applyRules(input.objects, wasRefused ? [] : rules, scope, cache.applied);
  // What a rule is meant for may be in the part that could not be read.
  const ofApply = input.findings.some(isFatal) ? applied.filter(({ check }) => check !== "no-match") : applied;

  const mask = maskerFor({
    inputs: against ? [input, against] : [input],
    outcomes,
    values: request.values,
    secrets: request.secrets,
  });
  const context = { outcomes, ruleSet, request, mask };
  const unreadable = against?.findings.filter(isFatal).map(inDeployedState) ?? [];
  const ofInput = [...input.findings, ...unreadable];
  const ofRules = [...ruleSet.problems.map(ruleFileFinding), ...ofApply];
  const early = (wanted: (raw: RawFinding) => boolean): Finding[] => [
    ...ofRules.filter(wanted).map((raw) => toFinding(context, raw, true)),
    ...ofInput.filter(wanted).map((raw) => toFinding(context, raw, false)),
  ];

  // What could not be read or rendered would seem to be removed, or new.
  const isComparable = request.files.length > 0 && !ofInput.some(isFatal);
  const checkContext: CheckContext = {
    ...scope,
    outcomes,
    usage,
    against: isComparable ? against : undefined,
    isSameRelease: request.isSameRelease,
    keptBecause: request.keptBecause,
    isUninstall: request.isUninstall,
    upgradesCrds: request.upgradesCrds,
    deployed: request.firstInstall ? [] : (against ?? input).objects,
    deployer: request.deployer ? DEPLOYERS[request.deployer] : ANY_DEPLOYER,
    isRendered: request.isRendered,
    trackingLabel: request.trackingLabel,
    kubeVersion: request.kubeVersion,
    crds: request.crds,
    fixFile: Math.max(0, request.rules.length - 1),
  };
  const findings = once(() => {
    const results = runChecks(checkContext, request.onlyCaused && !against);
    const ofChecks = results.map(({ finding, introduced }) => toFinding(context, finding, introduced));
    return inReadingOrder([
      ...early(() => true),
      ...(request.render?.findings() ?? []).map((finding) => toFinding(context, finding, false)),
      ...(request.qualify?.(ofChecks, checkContext) ?? ofChecks),
      ...[...aliasExpansions(outcomes)].map((raw) => toFinding(context, raw, true)),
    ]);
  });

  return {
    request,
    input,
    release,
    ruleSet,
    catalog: scope.catalog,
    context: scope,
    outcomes,
    usage,
    fatal: early(isFatal).filter(({ severity }) => severity === "error"),
    mask,
    findings,
    pairs: () => checkContext.against && pairsOf(checkContext),
    hasSchema: (outcome) => submissionsOf(checkContext, [outcome]).some(({ submission }) => schemaFor(submission)),
    output: once(() => writeManifests(input, outcomes)),
    whyNot(rule, manifest) {
      const matched = usage.find((each) => each.rule === rule)?.matched;
      if (matched?.includes(manifest)) return undefined;
      if (!matched) return "The rule, or its layer, is switched off.";
      if (manifest.host && !rule.embedded) return "It is text in a ConfigMap, and the rule does not reach into those.";
      const reason = explainMiss(compileMatcher(rule, scope), { ...manifest, manifest }, scope);
      return reason
        ? mask(`${reason[0]?.toUpperCase()}${reason.slice(1)}.`)
        : "An earlier rule changed what this one asks for.";
    },
  };
}

/** Findings for what a later stage noticed, such as changes that Helm values cannot make. */
export function toFindings(context: Run, rawFindings: Iterable<RawFinding>): Finding[] {
  return [...rawFindings].map((raw) => toFinding(context, raw, true));
}

function readCached(files: readonly SourceFile[], cache: ReadingCache, isDeployed = false): Input {
  const isSame = (file: SourceFile, index: number): boolean =>
    file.name === files[index]?.name && file.text === files[index].text;
  if (cache.last?.files.length !== files.length || !cache.last.files.every(isSame)) {
    cache.last = { files, input: readManifests(files, cache, isDeployed) };
  }
  return cache.last.input;
}

/** Its object and its place are not those of the input. */
function inDeployedState({ object, location, message, ...rest }: RawFinding): RawFinding {
  return {
    ...rest,
    message: `In the deployed state: ${message}`,
    deployedObject: object,
    location: location && { ...location, deployed: true },
  };
}

function rulesName(index: number): string {
  return index === 0 ? "rules" : `rules ${index + 1}`;
}

function isFatal({ check }: RawFinding): boolean {
  return FATAL_CHECKS.includes(check);
}
