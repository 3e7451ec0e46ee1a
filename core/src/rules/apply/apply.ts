import type { RawFinding } from "../../findings/finding.ts";
import type { Manifest } from "../../manifest/model.ts";
import { memoize } from "../../value/memoize.ts";
import type { Mapping } from "../../value/value.ts";
import { type ObjectVariables, readVariables, variablesOfEntry } from "../computed.ts";
import { compileMatcher, placesFor, type RuleContext } from "../filter.ts";
import { METADATA_FIELDS, type MetadataField, type Rule } from "../model.ts";
import { computedValueOf } from "../operations.ts";
import type { Outcome, RuleUsage } from "../outcome.ts";
import { requiredMaps } from "../required-places.ts";
import { type EmbeddedState, EmbeddedStates, reportUncertain } from "./embedded.ts";
import { ImageEdits } from "./images.ts";
import { editMetadata, type ReportFinding } from "./metadata.ts";
import { netChanges } from "./net-changes.ts";
import { findsNoPlace, matchesNothing, missesEmbedded } from "./no-match.ts";
import { applyPatches } from "./patches.ts";
import { podSpecMisses } from "./pod-spec.ts";
import { SelectorEdits } from "./selectors.ts";
import { ObjectState, type RuleWrite } from "./state.ts";

export interface AppliedRules {
  readonly outcomes: readonly Outcome[];
  readonly usage: readonly RuleUsage[];
  readonly findings: readonly RawFinding[];
}

/** What one run leaves for the next on the same objects. Most edits are to the last rules, and then the first need not run again. */
export interface ApplyCache {
  rules?: readonly Rule[];
  /** The state after the rules that the last two runs started with. */
  start?: { readonly runner: RuleRunner; readonly usage: readonly RuleUsage[] };
}

/** Runs rules in order. Each sees what the earlier ones left, but one that only has requirements sees the final result. */
export function applyRules(
  objects: readonly Manifest[],
  rules: readonly Rule[],
  context: RuleContext,
  cache: ApplyCache = {},
): AppliedRules {
  const ordered = rules.toSorted((a, b) => Number(onlyRequires(a)) - Number(onlyRequires(b)));
  const start = cache.start?.usage.every(({ rule }, at) => rule === ordered[at]) ? cache.start : undefined;
  const runner =
    start?.runner.fork() ??
    new RuleRunner(
      objects.map((manifest) => new ObjectState(manifest)),
      context,
    );
  const usage = [...(start?.usage ?? [])];
  // The manifests inside ConfigMaps have states that a fork lacks.
  const firstToRun = ordered.findIndex((rule, at) => rule !== cache.rules?.[at] || rule.embedded);
  for (const rule of ordered.slice(usage.length)) {
    if (usage.length === firstToRun && firstToRun > (start?.usage.length ?? 0))
      cache.start = { runner: runner.fork(), usage: [...usage] };
    usage.push({ rule, matched: runner.run(rule).map((state) => state.manifest) });
  }
  cache.rules = ordered;
  const outcomes = runner.states.map((state) => runner.outcomeOf(state));
  return { outcomes, usage: usage.sort((a, b) => a.rule.order - b.rule.order), findings: runner.findings };
}

const byLastWrite = new WeakMap<RuleWrite, { readonly value: Mapping; readonly net: ReturnType<typeof netChanges> }>();

/** Forks that no later rule has changed share this work. */
function keptNetChanges(state: ObjectState, last: RuleWrite): ReturnType<typeof netChanges> {
  const known = byLastWrite.get(last);
  const net = known?.value === state.value ? known.net : netChanges(state);
  byLastWrite.set(last, { value: state.value, net });
  return net;
}

class RuleRunner {
  private readonly embedded = new EmbeddedStates();
  private readonly configMaps: readonly ObjectState[];
  private readonly report: ReportFinding = (finding) => this.findings.push(finding);

  constructor(
    readonly states: readonly ObjectState[],
    private readonly context: RuleContext,
    readonly findings: RawFinding[] = [],
    private readonly isFork = false,
  ) {
    this.configMaps = states.filter(({ kind }) => kind === "ConfigMap");
  }

  fork(): RuleRunner {
    return new RuleRunner(
      this.states.map((state) => state.fork()),
      this.context,
      [...this.findings],
      true,
    );
  }

  /** Returns the objects that the rule matched. */
  run(rule: Rule): ObjectState[] {
    const matcher = compileMatcher(rule, this.context);
    let matched = this.states.filter((state) => matcher.selects(state));
    const images = new ImageEdits(rule, this.context.catalog);
    let places = this.edit(rule, images, matched, this.states);

    const namesKinds = matcher.match.some((conditions) => conditions[0]?.key === "kinds");
    const files = rule.embedded || namesKinds ? this.configMaps.flatMap((host) => this.embedded.of(host)) : [];
    const inside: ObjectState[] = [];
    for (const file of files) {
      for (const state of file.states.filter((each) => matcher.selects(each))) {
        inside.push(state);
        if (rule.embedded) places += this.editEmbedded(rule, images, file, state);
      }
      if (rule.embedded) file.reportUnreadable(rule, matcher, this.report);
    }

    if (rule.embedded) matched = matched.concat(inside);
    if (!rule.embedded && inside.length > 0) {
      this.report(missesEmbedded(rule, inside, matched.length > 0));
    } else if (matched.length === 0) {
      const candidates = [...this.states, ...files.flatMap((file) => file.states)];
      this.report(matchesNothing(rule, matcher, candidates, this.context));
    }
    if (matched.length > 0 && usesPlaces(rule) && places === 0) this.report(findsNoPlace(rule, matched));
    for (const finding of podSpecMisses(rule, matched, this.context.catalog)) this.report(finding);
    images.reportMisses(matched, this.report);
    return matched;
  }

  outcomeOf(state: ObjectState): Outcome {
    const { manifest } = state;
    const embedded = this.embedded.of(state).flatMap((file) => file.states.map((inner) => this.outcomeOf(inner)));
    const last = state.writes.at(-1);
    if (!last) return { manifest, value: manifest.value, changes: [], embedded };
    const { changes, overridden } = this.isFork ? keptNetChanges(state, last) : netChanges(state);
    for (const note of overridden) this.report(note);
    return { manifest, value: changes.length > 0 ? state.value : manifest.value, changes, embedded };
  }

  /** `neighbours` are the objects that a selector can select. Returns how many places the rule found. */
  private edit(
    rule: Rule,
    images: ImageEdits,
    matched: readonly ObjectState[],
    neighbours: readonly ObjectState[],
    report = this.report,
  ): number {
    const { catalog } = this.context;
    const patched = new Map<ObjectState, ObjectVariables>();
    for (const state of matched) {
      const variables = readVariables(variablesIn(rule), state, this.context);
      if (!applyPatches(state, rule, catalog, report)) continue;
      images.apply(state, report);
      patched.set(state, variables);
    }
    const usesSelectors = rule.places.includes("selectors") && usesField(rule, "labels");
    const selectors = usesSelectors ? new SelectorEdits(rule, neighbours, patched, this.context) : undefined;
    // An object whose patch failed has a finding already.
    let found = matched.length - patched.size + (selectors?.count ?? 0);

    const fields = METADATA_FIELDS.filter((field) => usesField(rule, field));
    for (const [state, variables] of fields.length > 0 ? patched : []) {
      if (rule.require.some(({ field }) => requiredMaps(rule, state, field, catalog).length > 0)) found++;
      for (const place of placesFor(rule, state, catalog)) {
        if (fields.some((field) => place[field])) found++;
        for (const field of fields) editMetadata(state, rule, place, field, variables, report);
        if (place.labels) selectors?.ranOn(state, place.labels);
      }
    }
    if (rule.labels.length > 0) selectors?.apply(report);
    return found;
  }

  /** What the rule noticed on the way counts only if its edit can be written back. */
  private editEmbedded(rule: Rule, images: ImageEdits, file: EmbeddedState, state: ObjectState): number {
    const [before, undo] = [state.value, state.checkpoint()];
    const noticed: RawFinding[] = [];
    const places = this.edit(rule, images, [state], [state], (finding) => noticed.push(finding));
    if (state.value === before || file.writeBack(state, rule, this.report)) {
      noticed.forEach(this.report);
      reportUncertain(state, rule, placesFor(rule, state, this.context.catalog), this.report);
    } else undo();
    return places;
  }
}

function usesField(rule: Rule, field: MetadataField): boolean {
  return rule[field].length > 0 || rule.require.some((requirement) => requirement.field === field);
}

function usesPlaces(rule: Rule): boolean {
  return METADATA_FIELDS.some((field) => usesField(rule, field));
}

function onlyRequires({ require, labels, annotations, patch, jsonPatch, podSpec, images }: Rule): boolean {
  return require.length > 0 && labels.length + annotations.length === 0 && !(patch || jsonPatch || podSpec || images);
}

export const variablesIn = memoize(({ labels, annotations }: Rule) =>
  [...labels, ...annotations].flatMap((operation) => {
    const computed = computedValueOf(operation);
    return computed ? variablesOfEntry(operation.key, computed) : [];
  }),
);
