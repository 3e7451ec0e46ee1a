import type { Observation } from "../../findings/finding.ts";
import { describeObject } from "../../manifest/describe.ts";
import type { Manifest } from "../../manifest/model.ts";
import { findObjects } from "../../manifest/objects.ts";
import { compileTargeting, type Scope, type Targeting } from "../filter.ts";
import type { Rule } from "../model.ts";
import type { Outcome, RuleUsage } from "../outcome.ts";
import { settle } from "./blame.ts";
import { EDIT_AT_SOURCE, type EmbeddedState, EmbeddedStates } from "./embedded.ts";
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
    const matched = this.states.filter((state) => targeting.selects(state));
    let places = this.edit(rule, matched, this.states);

    const namesKinds = targeting.match.some((conditions) => conditions[0]?.key === "kinds");
    const files = rule.embedded || namesKinds ? this.configMaps.flatMap((host) => this.embedded.of(host)) : [];
    const inside = files.flatMap((file) =>
      file.states.filter((state) => targeting.selects(state)).map((state) => ({ file, state })),
    );
    if (rule.embedded) {
      for (const { file, state } of inside) places += this.editEmbedded(rule, file, state);
      for (const file of files) this.reportUnreadable(rule, targeting, file);
      matched.push(...inside.map(({ state }) => state));
    }

    const editsMetadata = rule.labels.length + rule.annotations.length > 0;
    if (!rule.embedded && inside.length > 0)
      this.report(
        missesEmbedded(
          rule,
          inside.map(({ state }) => state),
          matched.length > 0,
        ),
      );
    else if (matched.length === 0) this.report(matchesNothing(rule, targeting, this.states, this.scope));
    if (matched.length > 0 && editsMetadata && places === 0) this.report(findsNoPlace(rule, matched));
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

    for (const state of rule.labels.length + rule.annotations.length > 0 ? patched : []) {
      for (const place of catalog.placesOf(state)) {
        // A bare Pod's metadata is both of these places, and must be edited once.
        const isRepeat =
          place.name === "pods" &&
          place.labels?.length === 2 &&
          place.labels[0] === "metadata" &&
          rule.places.includes("object");
        if (!rule.places.includes(place.name) || isRepeat) continue;
        if ((place.labels && rule.labels.length > 0) || (place.annotations && rule.annotations.length > 0)) found++;
        editMetadata(state, rule, place, "labels", report);
        editMetadata(state, rule, place, "annotations", report);
        if (place.labels) selectors?.ranOn(state, place.labels);
      }
    }
    selectors?.apply(rule, report);
    return found;
  }

  /** What the rule noticed on the way counts only if its edit can be written back. */
  private editEmbedded(rule: Rule, file: EmbeddedState, state: ObjectState): number {
    const [before, undo] = [state.value, state.checkpoint()];
    const noticed: Observation[] = [];
    const places = this.edit(rule, [state], [state], (observation) => noticed.push(observation));
    if (state.value === before || file.writeBack(state, rule, this.report)) noticed.forEach(this.report);
    else undo();
    return places;
  }

  private reportUnreadable(rule: Rule, targeting: Targeting, { host, file }: EmbeddedState): void {
    const subjects = findObjects(file.unreadableKinds).objects.map((identity) => ({
      ...identity,
      manifest: host.manifest,
    }));
    const wanted = subjects.find((subject) =>
      targeting.match.some(([first]) => first?.key !== "kinds" || first.holds(subject)),
    );
    if (!wanted) return;
    this.report({
      check: "not-edited",
      object: host.manifest,
      rule,
      path: ["data", file.key],
      message: `“${rule.name}” leaves the ${wanted.kind} in ${file.key} of ${describeObject(host.manifest)} alone: its template cannot be read as YAML.`,
      remedy: EDIT_AT_SOURCE,
    });
  }
}
