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
  readonly chartVersion?: string;
  readonly repo?: string;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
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

/** The options of a command that runs the rules and the checks. */
export interface RunOptions extends InputOptions, ClusterOptions {
  readonly failOn: FailOn;
}

/** Lets an option repeat. Commander's variadic options would swallow the FILE arguments that follow. */
function collect(value: string, earlier: readonly string[] = []): string[] {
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
    .addOption(forHelm("--release <NAME>", "the release name"))
    .addOption(forHelm("-f, --values <VALUES>", "a values file; may repeat").argParser(collect))
    .addOption(forHelm("--chart-version <VERSION>", "the chart's version, which helm calls --version"))
    .addOption(forHelm("--repo <URL>", "the repository that holds the chart"))
    .addOption(forHelm("--kube-version <VERSION>", "the Kubernetes version that the chart sees"))
    .addOption(forHelm("--api-versions <API>", "an API version that the chart sees; may repeat").argParser(collect));
}

function forHelm(flags: string, description: string): Option {
  return new Option(flags, description).helpGroup("Passed to helm template:");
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
