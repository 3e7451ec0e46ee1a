import { Command } from "commander";
import { count } from "../../src/findings/index.ts";
import { formatProfile } from "../../src/helm-values/index.ts";
import { learnProfile } from "../helm/learn-profile.ts";
import { type ChartOptions, withChartOptions } from "../options.ts";
import { notice, print } from "../output.ts";

export function learnCommand(): Command {
  const command = new Command("learn")
    .description("find out which values key of a chart reaches which labels and annotations, and print that profile")
    .argument("<CHART>", "a folder, an archive, or any reference that `helm pull` takes");
  return withChartOptions(command).action(async (chart: string, options: ChartOptions) => {
    const { profile } = await learnProfile(chart, options);
    print(formatProfile(profile));
    notice(`Learned ${count(profile.keys.length, "key")} on ${count(profile.objects.length, "object")}.`);
  });
}
