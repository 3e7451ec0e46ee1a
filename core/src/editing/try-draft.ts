/** What an editor of one object shows: its text, and what a draft would come to. */
import type { Finding } from "../findings/finding.ts";
import { orRefusal, Refusal } from "../limits.ts";
import { reviewObject } from "../review/hunks.ts";
import type { Run } from "../run/run.ts";
import { formatPath, liesUnder } from "../value/path.ts";
import { pathsIn } from "../value/value.ts";
import { locate } from "../yaml/document.ts";
import { YamlError } from "../yaml/error.ts";
import { formatYaml } from "../yaml/format.ts";
import { countBreaks } from "../yaml/lines.ts";
import { readDocument } from "../yaml/read.ts";
import { addedFindings, editByHand, rerun, withRules } from "./hand-edit.ts";
import type { ObjectEdit } from "./model.ts";

export interface Trial {
  /** Why the draft cannot become a rule. */
  readonly problem?: { readonly message: string; readonly line?: number };
  readonly changesRules: boolean;
  /** The object's rules with the draft, as YAML. Empty if it needs none. */
  readonly rules: string;
  /** The errors and warnings that rules cause on the object, and the new ones elsewhere. Lines are those of the draft. */
  readonly findings: readonly { readonly finding: Finding; readonly line?: number }[];
}

/** An object's YAML after all layers of the rules. */
export function openObject(
  run: Run,
  rules: string,
  index: number,
  revealSecrets: boolean,
): { text: string; masked: boolean } {
  const { outcomes, mask } = withRules(run, rules);
  const outcome = outcomes[index];
  if (!outcome) throw new Refusal("The object is no longer among the manifests.");
  const { after: text, masked } = reviewObject(outcome, { revealSecrets, mask });
  return { text, masked };
}

export function tryDraft(run: Run, rules: string, edit: ObjectEdit): Trial {
  const edited = orRefusal(() => editByHand([run], rules, edit));
  if (edited instanceof Refusal) {
    const problem = { message: edited.message, line: edited instanceof YamlError ? edited.line : undefined };
    return { problem, changesRules: false, rules: "", findings: [] };
  }
  const before = withRules(run, rules);
  const after = edited.text === rules ? before : rerun(run, edited.text);
  const added = new Set(addedFindings(before, after));
  const draft = readDocument(edit.text);
  const findings = after.findings().flatMap((finding) => {
    const isOwn = finding.object?.index === edit.object.index && !finding.inDeployedState;
    // In a repository, the other rules may be for other releases.
    if (finding.check === "no-match" && run.context.releaseId) return [];
    if (finding.severity === "note" || !(added.has(finding) || (isOwn && finding.introduced))) return [];
    // A field that is missing is marked at the nearest one above it.
    const path = isOwn
      ? pathsIn(draft.value).findLast((each) => liesUnder(finding.path ?? "", formatPath(each)))
      : undefined;
    return { finding, line: path && countBreaks(edit.text, locate(draft, path).offset) + 1 };
  });
  const own = edited.own.length > 0 ? after.mask(formatYaml(edited.own)) : "";
  return { changesRules: edited.text !== rules, rules: own, findings };
}
