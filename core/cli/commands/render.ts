import { Command } from "commander";
import { withChartRenderer } from "../helm/chart-renderer.ts";
import { type ChartOptions, withChartOptions } from "../options.ts";
import { print } from "../output.ts";

export function renderCommand(): Command {
  const command = new Command("render")
    .description("print what `helm template --include-crds` prints for a chart; it needs no helm")
    .argument("<CHART>", "a folder, an archive, or any reference that `helm pull` takes");
  return withChartOptions(command).action((chart: string, options: ChartOptions) =>
    withChartRenderer(chart, options, async ({ file }) => print(file.text)),
  );
}
