import type { Manifest } from "../../manifest/model.ts";
import { diffValues, followPath } from "../../value/diff.ts";
import type { Path } from "../../value/path.ts";
import type { Mapping, Value } from "../../value/value.ts";
import type { Subject } from "../filter.ts";
import type { Rule } from "../model.ts";
import type { Change } from "../outcome.ts";

/** One thing that one rule did, whether or not a later rule undid it. */
export interface Write {
  readonly path: Path;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
  readonly rule: Rule;
  readonly place?: Change["place"];
  /** Set where the write adds to what stood there, and so overrides nothing. */
  readonly keepsEarlier?: boolean;
}

/** An object while the rules run. Its values are immutable, so going back is a matter of keeping the old one. */
export class ObjectState implements Subject {
  readonly group: string;
  readonly kind: string;
  readonly apiVersion: string;
  value: Mapping;
  writes: Write[] = [];

  constructor(readonly manifest: Manifest) {
    this.group = manifest.group;
    this.kind = manifest.kind;
    this.apiVersion = manifest.apiVersion;
    this.value = manifest.value;
  }

  /** Takes a value that a patch made, and works out what it wrote. Earlier writes follow their list items. */
  patchTo(value: Mapping, rule: Rule): void {
    const before = this.value;
    const differences = diffValues(before, value);
    if (differences.length === 0) return;
    const shiftsItems = differences.some(({ path }) => typeof path.at(-1) === "number");
    const follow = (write: Write): Write => ({ ...write, path: followPath(before, value, write.path) ?? write.path });
    this.writes = (shiftsItems ? this.writes.map(follow) : this.writes).concat(
      differences.map((each) => ({ ...each, rule })),
    );
    this.value = value;
  }

  /** Returns a function that undoes whatever happens from now on. */
  checkpoint(): () => void {
    const { value, writes } = this;
    const count = writes.length;
    return () => {
      this.value = value;
      this.writes = writes.slice(0, count);
    };
  }
}
