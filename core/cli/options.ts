import { type Command, Option } from "commander";

export interface RuleOptions {
  /** Files and share links, in the order given. */
  readonly rules?: readonly string[];
  readonly annotateKind?: readonly string[];
  readonly labelKind?: readonly string[];
}

export interface ChartOptions {
  readonly release?: string;
  readonly namespace?: string;
  readonly values?: readonly string[];
}

export interface InputOptions extends RuleOptions, ChartOptions {
  readonly chart?: string;
}

export interface ClusterOptions {
  readonly against?: readonly string[];
  readonly firstInstall?: boolean;
  readonly serverSide?: boolean;
}

export type FailOn = "error" | "warning" | "never";

/** Lets an option repeat. Commander's variadic options would swallow the FILE arguments that follow. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function withRuleOptions(command: Command): Command {
  return command
    .option("-r, --rules <RULES>", "a rule file or a share link; repeat it for later layers", collect)
    .option("--annotate-kind <RULE>", "a one-line rule, 'KIND key: value', applied last; may repeat", collect)
    .option("--label-kind <RULE>", "the same for a label", collect);
}

/** What `helm template` needs beside the chart. */
export function withChartOptions(command: Command): Command {
  return command
    .option("-n, --namespace <NAMESPACE>", "the release namespace, for objects that name none")
    .option("--release <NAME>", "the release name with which to render the chart")
    .option("-f, --values <VALUES>", "a values file with which to render the chart; may repeat", collect);
}

/** The FILE arguments and every option of `InputOptions`, for `readRequest`. */
export function withInput(command: Command): Command {
  command.argument("[FILE...]", "manifests: a file, a folder, or - for standard input");
  withRuleOptions(command).option("--chart <CHART>", "render this chart with your helm, in place of FILE");
  return withChartOptions(command);
}

export function withClusterOptions(command: Command): Command {
  return command
    .option("--against <FILE>", "what is deployed now, if that is not the input; may repeat", collect)
    .addOption(new Option("--first-install", "nothing is deployed yet").conflicts("against"))
    .option("--server-side", "Helm, Flux or server-side apply will apply this, not client-side kubectl");
}

export function failOnOption(fallback: FailOn = "never"): Option {
  return new Option("--fail-on <LEVEL>", "exit with 1 on a finding of this severity or above")
    .choices(["error", "warning", "never"])
    .default(fallback);
}

/** The first format is the default. */
export function formatOption(formats: readonly string[]): Option {
  return new Option("--format <FORMAT>", "what to print").choices(formats).default(formats[0]);
}
