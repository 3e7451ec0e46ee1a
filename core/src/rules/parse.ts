import type { CustomPlace } from "../kinds/place.ts";
import { LIMITS, megabytes, orRefusal, Refusal } from "../limits.ts";
import type { SourceFile } from "../manifest/model.ts";
import { parsePathPattern } from "../match/path-pattern.ts";
import type { Path } from "../value/path.ts";
import { child } from "../value/value.ts";
import { OverLimit, type RuleDocument, readRuleDocument } from "./file/read.ts";
import { type Guard, ruleContent } from "./file/rule.ts";
import { explainIssues } from "./file/schema-errors.ts";
import { hasKustomizationShape } from "./kustomize/model.ts";
import type { Layer, Rule, RuleProblem, RuleSet } from "./model.ts";
import { type RawRuleFile, ruleFileSchema } from "./schema.ts";

const MAX_PROBLEMS = 50;

/**
 * Reads rule files into one stack of layers: later files are later layers. It never throws on what a file holds.
 * A rule that `earlier` has too, in the same place, is that very object, so that work on it can be kept.
 */
export function parseRules(files: readonly SourceFile[], earlier?: RuleSet): RuleSet {
  const builder = new RuleSetBuilder(earlier?.layers.flatMap(({ rules }) => rules) ?? []);
  for (const [position, file] of files.entries()) builder.addFile(file, position);
  const { layers, customPlaces, problems } = builder;
  return problems.length > 0
    ? { layers: [], customPlaces: [], problems: problems.slice(0, MAX_PROBLEMS) }
    : { layers, customPlaces, problems };
}

class RuleSetBuilder {
  readonly layers: Layer[] = [];
  readonly customPlaces: CustomPlace[] = [];
  problems: RuleProblem[] = [];
  private ruleCount = 0;

  constructor(private readonly earlier: readonly Rule[]) {}

  addFile(file: SourceFile, position: number): void {
    if (file.text.length > LIMITS.ruleFileBytes) {
      const message = `The rule file is larger than the limit of ${megabytes(LIMITS.ruleFileBytes)}.`;
      this.problems.push({ check: "limit", message, file: file.name, line: 1, column: 1, endLine: 1, endColumn: 2 });
      return;
    }
    const text = readRuleDocument(file);
    if (hasKustomizationShape(text.value)) {
      const message = "This is a kustomization, not a rule file.";
      this.problems.push({ ...text.problemAt([], "key", message), isKustomization: true });
      return;
    }
    if (child(text.value, "apiVersion") !== undefined) {
      const message = "This looks like a manifest. Rules start with `version: 1` and `rules:`.";
      this.problems.push(text.problemAt(["apiVersion"], "key", message));
      return;
    }
    const result = text.problems.length === 0 ? ruleFileSchema.safeParse(text.value ?? {}) : undefined;
    const problems = result?.error ? explainIssues(result.error.issues.slice(0, MAX_PROBLEMS), text) : text.problems;
    this.problems = this.problems.concat(problems.toSorted((a, b) => a.line - b.line));
    // The input serves in place of the schema's copy of it, which would lack a patch's `__proto__` key.
    if (result?.success) this.addContent((text.value ?? {}) as RawRuleFile, text, position);
  }

  private addContent(written: RawRuleFile, text: RuleDocument, file: number): void {
    const guard: Guard = (path, read) => {
      const result = orRefusal(read);
      if (!(result instanceof Refusal)) return result;
      const check = result instanceof OverLimit ? "limit" : undefined;
      this.problems.push(text.problemAt(path, "value", result.message, check));
      return undefined;
    };
    if (written.layers && written.rules) {
      this.problems.push(
        text.problemAt(["rules"], "key", "A file has `layers` or `rules`, not both. Move these rules into a layer."),
      );
    }
    for (const [index, place] of (written.customPlaces ?? []).entries()) {
      guard(["customPlaces", index, "path"], () => parsePathPattern(place.path));
      this.customPlaces.push(place);
    }

    const layers: NonNullable<RawRuleFile["layers"]> =
      written.layers ?? (written.rules ? [{ rules: written.rules }] : []);
    for (const [index, layer] of layers.entries()) {
      const path: Path = written.layers ? ["layers", index] : [];
      const { name: layerName, title } = naming(layer.name, this.layers.length);
      if (this.ruleCount + (layer.rules?.length ?? 0) > LIMITS.rules) {
        this.problems.push(
          text.problemAt([...path, "rules"], "key", `There are more than the limit of ${LIMITS.rules} rules.`, "limit"),
        );
        return;
      }
      const rules = (layer.rules ?? []).map((rule, position): Rule => {
        const address = { file, path: [...path, "rules", position] };
        const names = naming(rule.name, position);
        const { file: fileName, line } = text.problemAt(address.path, "key", "");
        const read = {
          ...names,
          ...ruleContent(rule, (inner, read) => guard([...address.path, ...inner], read)),
          id: `${layerName}/${names.name}`,
          layerName,
          address,
          order: this.ruleCount++,
          location: { file: fileName, line },
        };
        const known = this.earlier[read.order];
        return known && spell(known) === spell(read) ? known : read;
      });
      this.layers.push({ name: layerName, title, enabled: layer.enabled ?? true, address: { file, path }, rules });
    }
  }
}

/** Unlike `equal`, this tells the order of a patch's keys, which shows in the output. */
function spell(rule: Rule): string {
  return JSON.stringify(rule, (_, value) => (typeof value === "object" ? value : `${typeof value} ${value}`));
}

function naming(written: unknown, position: number): { name: string; title: string | undefined } {
  const title = written === undefined ? undefined : String(written);
  return { name: title || `#${position + 1}`, title };
}
