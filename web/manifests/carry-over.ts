import { enumerate } from "#core/findings/index.ts";
import {
  asRelease,
  isEmpty,
  isUneditedExample,
  type PageInput,
  type ReleaseFields,
  withoutMissing,
} from "../common/input.ts";
import { EXAMPLE_RELEASE } from "../examples/examples.ts";

/**
 * What the next input takes over from the open one. That is nothing, unless it is the same release again, or the user set
 * up the release before there was an input of their own.
 */
export function carriedOver(open: PageInput, isSameRelease: boolean): ReleaseFields {
  const input = asRelease(open);
  if (input && isUneditedExample(input)) {
    const { release, namespace, deployed } = input;
    const chart = input.type === "chart" ? input.chart : undefined;
    return {
      release: chart && release === EXAMPLE_RELEASE.release ? "" : release,
      namespace: chart && namespace === EXAMPLE_RELEASE.namespace ? "" : namespace,
      deployed: deployed?.type === "chart" && deployed.chart === chart ? undefined : deployed,
    };
  }
  if (!input || input.isExample || !(isSameRelease || isEmpty(input))) return { release: "", namespace: "" };
  const others = input.missing?.parts.filter((part) => part !== "against" && part !== "values");
  const { release, namespace, deployed, missing } = withoutMissing(input, others ?? []);
  return { release, namespace, deployed, missing };
}

/** The sentence that tells what stayed, or what went with the earlier input. */
export function describeCarriedOver(open: PageInput, next: ReleaseFields): string {
  const [stayed, earlier] = [next, asRelease(open)].map((fields) =>
    [
      fields?.release && `the release name \`${fields.release}\``,
      fields?.namespace && `the namespace \`${fields.namespace}\``,
      fields?.deployed && "the deployed state",
    ].flatMap((part) => part || []),
  );
  if (stayed?.length) return ` It keeps ${enumerate(stayed)}.`;
  return earlier?.length && !asRelease(open)?.isExample ? ` The earlier input took along ${enumerate(earlier)}.` : "";
}
