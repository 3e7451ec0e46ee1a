import { ADVICE_CHECKS } from "./checks/advice.ts";
import { SERVER_CHECKS } from "./checks/refusals.ts";
import { runChecks } from "./checks/run-checks.ts";
import { tooLarge } from "./checks/too-large.ts";
import { FATAL_CHECKS } from "./findings/catalog.ts";
import type { Finding, Observation } from "./findings/finding.ts";
import { type Catalog, createCatalog } from "./kinds/catalog.ts";
import type { Input, Manifest, SourceFile } from "./manifest/model.ts";
import { type DocumentCache, readManifests } from "./manifest/read.ts";
import { writeManifests } from "./manifest/write.ts";
import { applyRules } from "./rules/apply/apply.ts";
import { compileTargeting } from "./rules/filter.ts";
import { explainMiss } from "./rules/miss.ts";
import type { Rule, RuleSet } from "./rules/model.ts";
import type { Outcome, RuleUsage } from "./rules/outcome.ts";
import { parseRules } from "./rules/parse.ts";
import { inReadingOrder, observeExpansions, problemObservation, toFinding } from "./run/findings.ts";

export interface RunRequest {
  readonly files: readonly SourceFile[];
  /** Rule files, as text or with a name for messages. Later ones are later layers. */
  readonly rules: readonly (string | SourceFile)[];
  /** Stands in for a namespaced object that names none. It is never written. */
  readonly namespace?: string;
  /** What is deployed, if that is not the input. */
  readonly against?: readonly SourceFile[];
  /** Nothing is deployed yet. */
  readonly firstInstall?: boolean;
  /** Applied by server-side apply, Helm or Flux, which keep no copy of the object in an annotation. */
  readonly serverSide?: boolean;
  /** Stops after this layer, counted from 0. */
  readonly throughLayer?: number;
  readonly skipSizeCheck?: boolean;
}

/** Rules applied to an input. The checks and the text cost the most, so each is worked out when first asked for. */
export interface Run {
  readonly request: RunRequest;
  readonly input: Input;
  readonly ruleSet: RuleSet;
  readonly catalog: Catalog;
  readonly outcomes: readonly Outcome[];
  /** One per rule that ran. */
  readonly usage: readonly RuleUsage[];
  /** The errors after which the output is not what was asked for. */
  readonly fatal: readonly Finding[];
  findings(): readonly Finding[];
  output(): string;
  /** Why a rule did not match an object, as a sentence. Undefined if it did. */
  whyNot(rule: Rule, manifest: Manifest): string | undefined;
}

/** What one run leaves for the next, so that only changed text is read again. */
export interface RunCache {
  readonly input: ReadingCache;
  readonly against: ReadingCache;
}

interface ReadingCache extends DocumentCache {
  last?: { readonly files: readonly SourceFile[]; readonly input: Input };
}

export function createRunCache(): RunCache {
  return { input: { readings: new Map() }, against: { readings: new Map() } };
}

/** Never throws on user input: whatever is wrong with it is a finding. */
export function run(request: RunRequest, cache: RunCache = createRunCache()): Run {
  const input = readCached(request.files, cache.input);
  const against =
    request.against?.length && !request.firstInstall ? readCached(request.against, cache.against) : undefined;
  const ruleSet = parseRules(
    request.rules.map((file, index) => (typeof file === "string" ? { name: rulesName(index), text: file } : file)),
  );
  const scope = {
    catalog: createCatalog(input.objects, ruleSet.customPlaces),
    namespace: request.namespace || undefined,
  };

  const layers = ruleSet.layers.slice(0, (request.throughLayer ?? ruleSet.layers.length) + 1);
  const rules = layers.flatMap((layer) => (layer.enabled ? layer.rules.filter((rule) => rule.enabled) : []));
  const wasRefused = input.files.length < request.files.length;
  const { outcomes, usage, observations } = applyRules(input.objects, wasRefused ? [] : rules, scope);

  const context = { outcomes, ruleSet };
  const unreadable = against?.observations.filter(isFatal).map(({ object: _inOtherInput, ...rest }) => rest) ?? [];
  const ofInput = [...input.observations, ...unreadable];
  const ofRules = [...ruleSet.problems.map(problemObservation), ...observations];
  const early = (wanted: (observation: Observation) => boolean): Finding[] => [
    ...ofRules.filter(wanted).map((observation) => toFinding(context, observation, true)),
    ...ofInput.filter(wanted).map((observation) => toFinding(context, observation, false)),
  ];

  const findings = once(() => {
    const checks = [...SERVER_CHECKS, ...ADVICE_CHECKS].filter((check) => check !== tooLarge || !request.skipSizeCheck);
    const judged = runChecks(checks, {
      ...scope,
      outcomes,
      usage,
      deployed: request.firstInstall ? [] : (against ?? input).objects,
      serverSide: request.serverSide ?? false,
      fixFile: Math.max(0, request.rules.length - 1),
    });
    return inReadingOrder([
      ...early(() => true),
      ...judged.map(({ observation, introduced }) => toFinding(context, observation, introduced)),
      ...[...observeExpansions(outcomes)].map((observation) => toFinding(context, observation, true)),
    ]);
  });

  return {
    request,
    input,
    ruleSet,
    catalog: scope.catalog,
    outcomes,
    usage,
    fatal: early(isFatal).filter(({ severity }) => severity === "error"),
    findings,
    output: once(() => writeManifests(input, outcomes)),
    whyNot(rule, manifest) {
      const matched = usage.find((each) => each.rule === rule)?.matched;
      if (matched?.includes(manifest)) return undefined;
      if (!matched) return "The rule, or its layer, is switched off.";
      if (manifest.host && !rule.embedded) return "It is text in a ConfigMap, and the rule does not reach into those.";
      const reason = explainMiss(compileTargeting(rule, scope), { ...manifest, manifest }, scope);
      return reason
        ? `${reason[0]?.toUpperCase()}${reason.slice(1)}.`
        : "An earlier rule changed what this one asks for.";
    },
  };
}

/** Findings for what a later stage noticed, such as changes that Helm values cannot make. */
export function toFindings(context: Run, observations: Iterable<Observation>): Finding[] {
  return [...observations].map((observation) => toFinding(context, observation, true));
}

function readCached(files: readonly SourceFile[], cache: ReadingCache): Input {
  const isSame = (file: SourceFile, index: number): boolean =>
    file.name === files[index]?.name && file.text === files[index].text;
  if (cache.last?.files.length !== files.length || !cache.last.files.every(isSame)) {
    cache.last = { files, input: readManifests(files, cache) };
  }
  return cache.last.input;
}

function rulesName(index: number): string {
  return index === 0 ? "rules" : `rules ${index + 1}`;
}

function isFatal({ check }: Observation): boolean {
  return FATAL_CHECKS.includes(check);
}

function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
