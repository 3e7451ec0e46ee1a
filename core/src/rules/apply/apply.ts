import type { Observation } from "../../findings/finding.ts";
import type { Place } from "../../kinds/place.ts";
import type { Manifest } from "../../manifest/model.ts";
import { compileTargeting, type Scope } from "../filter.ts";
import type { Rule } from "../model.ts";
import type { Outcome, RuleUsage } from "../outcome.ts";
import { settle } from "./blame.ts";
import { type EmbeddedState, EmbeddedStates, reportUncertain } from "./embedded.ts";
import { editMetadata, type Report } from "./metadata.ts";
import { findsNoPlace, matchesNothing, missesEmbedded } from "./no-match.ts";
import { applyPatches } from "./patches.ts";
import { SelectorEdits } from "./selectors.ts";
import { ObjectState } from "./state.ts";

export interface Application {
  readonly outcomes: readonly Outcome[];
  readonly usage: readonly RuleUsage[];
  readonly observations: readonly Observation[];
}

/** Runs rules in order. Each sees what the earlier ones left. */
export function applyRules(objects: readonly Manifest[], rules: readonly Rule[], scope: Scope): Application {
  const runner = new RuleRunner(objects, scope);
  const usage = rules.map((rule) => ({ rule, matched: runner.run(rule).map((state) => state.manifest) }));
  const outcomes = runner.states.map((state) => runner.outcomeOf(state));
  return { outcomes, usage, observations: runner.observations };
}

class RuleRunner {
  readonly states: readonly ObjectState[];
  readonly observations: Observation[] = [];
  private readonly embedded = new EmbeddedStates();
  private readonly configMaps: readonly ObjectState[];
  private readonly report: Report = (observation) => this.observations.push(observation);

  constructor(
    objects: readonly Manifest[],
    private readonly scope: Scope,
  ) {
    this.states = objects.map((manifest) => new ObjectState(manifest));
    this.configMaps = this.states.filter(({ kind }) => kind === "ConfigMap");
  }

  /** Returns the objects that the rule matched. */
  run(rule: Rule): ObjectState[] {
    const targeting = compileTargeting(rule, this.scope);
    let matched = this.states.filter((state) => targeting.selects(state));
    let places = this.edit(rule, matched, this.states);

    const namesKinds = targeting.match.some((conditions) => conditions[0]?.key === "kinds");
    const files = rule.embedded || namesKinds ? this.configMaps.flatMap((host) => this.embedded.of(host)) : [];
    const inside: ObjectState[] = [];
    for (const file of files) {
      for (const state of file.states.filter((each) => targeting.selects(each))) {
        inside.push(state);
        if (rule.embedded) places += this.editEmbedded(rule, file, state);
      }
      if (rule.embedded) file.reportUnreadable(rule, targeting, this.report);
    }

    if (rule.embedded) matched = matched.concat(inside);
    if (!rule.embedded && inside.length > 0) {
      this.report(missesEmbedded(rule, inside, matched.length > 0));
    } else if (matched.length === 0) {
      const candidates = [...this.states, ...files.flatMap((file) => file.states)];
      this.report(matchesNothing(rule, targeting, candidates, this.scope));
    }
    if (matched.length > 0 && editsMetadata(rule) && places === 0) this.report(findsNoPlace(rule, matched));
    return matched;
  }

  outcomeOf(state: ObjectState): Outcome {
    const { manifest } = state;
    const embedded = this.embedded.of(state).flatMap((file) => file.states.map((inner) => this.outcomeOf(inner)));
    if (state.writes.length === 0) return { manifest, value: manifest.value, changes: [], embedded };
    const { changes, overridden } = settle(state);
    for (const note of overridden) this.report(note);
    return { manifest, value: changes.length > 0 ? state.value : manifest.value, changes, embedded };
  }

  /** `neighbours` are the objects that a selector can select. Returns how many places the rule found. */
  private edit(
    rule: Rule,
    matched: readonly ObjectState[],
    neighbours: readonly ObjectState[],
    report = this.report,
  ): number {
    const { catalog } = this.scope;
    const patched = matched.filter((state) => applyPatches(state, rule, catalog, report));
    const editsSelectors = rule.places.includes("selectors") && rule.labels.length > 0;
    const selectors = editsSelectors ? new SelectorEdits(neighbours, new Set(patched), this.scope) : undefined;
    // An object whose patch failed has a finding already.
    let found = matched.length - patched.length + (selectors?.count ?? 0);

    for (const state of editsMetadata(rule) ? patched : []) {
      for (const place of this.placesFor(rule, state)) {
        if ((place.labels && rule.labels.length > 0) || (place.annotations && rule.annotations.length > 0)) found++;
        editMetadata(state, rule, place, "labels", report);
        editMetadata(state, rule, place, "annotations", report);
        if (place.labels) selectors?.ranOn(state, place.labels);
      }
    }
    selectors?.apply(rule, report);
    return found;
  }

  private placesFor(rule: Rule, state: ObjectState): Place[] {
    const places = this.scope.catalog.placesOf(state).filter(({ name }) => rule.places.includes(name));
    // A bare Pod's metadata is both `object` and `pods`, and must be edited once.
    return places.filter(({ labels }, index) => index === 0 || labels?.[0] !== "metadata");
  }

  /** What the rule noticed on the way counts only if its edit can be written back. */
  private editEmbedded(rule: Rule, file: EmbeddedState, state: ObjectState): number {
    const [before, undo] = [state.value, state.checkpoint()];
    const noticed: Observation[] = [];
    const places = this.edit(rule, [state], [state], (observation) => noticed.push(observation));
    if (state.value === before || file.writeBack(state, rule, this.report)) {
      noticed.forEach(this.report);
      reportUncertain(state, rule, this.placesFor(rule, state), this.report);
    } else undo();
    return places;
  }
}

function editsMetadata(rule: Rule): boolean {
  return rule.labels.length + rule.annotations.length > 0;
}
