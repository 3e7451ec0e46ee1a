import type { Manifest } from "../../manifest/model.ts";
import { diffValues, followPath, type ValueDifference } from "../../value/diff.ts";
import type { Mapping } from "../../value/value.ts";
import type { CurrentObject } from "../filter.ts";
import type { Rule } from "../model.ts";
import type { Change } from "../outcome.ts";

/** One thing that one rule did, whether or not a later rule undid it. */
export interface RuleWrite extends ValueDifference {
  readonly rule: Rule;
  readonly place?: Change["place"];
  /** Set where the write adds to the existing value, and so overrides nothing. */
  readonly keepsEarlier?: boolean;
}

/** An object while the rules run. Going back is a matter of keeping the old value. */
export class ObjectState implements CurrentObject {
  readonly group: string;
  readonly kind: string;
  readonly apiVersion: string;
  value: Mapping;
  /** The value as the latest rule with a patch found it. */
  unpatched: Mapping;
  writes: RuleWrite[] = [];
  /**
   * Maps of labels and annotations that rules made and nobody else has seen. The next rule edits them in place, since a
   * copy for each rule would take time by the square of their number.
   */
  readonly ownMaps = new Set<Mapping>();

  constructor(readonly manifest: Manifest) {
    this.group = manifest.group;
    this.kind = manifest.kind;
    this.apiVersion = manifest.apiVersion;
    this.value = manifest.value;
    this.unpatched = manifest.value;
  }

  /** Takes a value that a patch made, and works out what it wrote. Earlier writes follow their list items. */
  patchTo(value: Mapping, rule: Rule): void {
    const before = this.value;
    const differences = diffValues(before, value);
    if (differences.length === 0) return;
    const shiftsItems = differences.some(({ path }) => typeof path.at(-1) === "number");
    const follow = (write: RuleWrite): RuleWrite => ({
      ...write,
      path: followPath(before, value, write.path) ?? write.path,
    });
    this.writes = (shiftsItems ? this.writes.map(follow) : this.writes).concat(
      differences.map((each) => ({ ...each, rule })),
    );
    this.value = value;
  }

  /** The value, for whoever keeps it or caches by it: no rule will change it in place. */
  snapshot(): Mapping {
    this.ownMaps.clear();
    return this.value;
  }

  /** A copy that further rules can change apart from this one. */
  fork(): ObjectState {
    const { unpatched, writes } = this;
    return Object.assign(new ObjectState(this.manifest), {
      value: this.snapshot(),
      unpatched,
      writes: [...writes],
    });
  }

  /** Returns a function that undoes whatever happens from now on. */
  checkpoint(): () => void {
    const [value, writes] = [this.snapshot(), this.writes];
    const count = writes.length;
    return () => {
      this.value = value;
      this.writes = writes.slice(0, count);
    };
  }
}
