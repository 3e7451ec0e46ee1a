import { deployment } from "../../core/test/manifests.ts";
import { labelRules, many } from "./inputs.ts";
import { type Cost, formatCost, measure, printTable } from "./measure.ts";

const COMPUTED = 'rules:\n  - { places: [object, pods], labels: { team: { template: "${kind}-x" } } }\n';

/** What a computed value costs, and how time grows with the number of rules. */
export function benchRules(
  folder: (name: string, files: Record<string, string>) => string,
  kubestamp: (...args: string[]) => string[],
): void {
  const cwd = folder("rules", {
    "many.yaml": many(),
    "200.yaml": Array.from({ length: 200 }, (_, index) => deployment(`web${index}`)).join(""),
    plain: labelRules(1),
    computed: COMPUTED,
    r100: labelRules(100),
    r1000: labelRules(1000),
  });
  const row = (name: string, input: string, rules: readonly string[], runs: number): string[] => {
    const commands = rules.map((file) => kubestamp("apply", input, "-r", file));
    const [first, second] = measure(commands, cwd, runs) as [Cost, Cost];
    return [name, formatCost(first), formatCost(second), (second.seconds / first.seconds).toFixed(2)];
  };
  printTable(
    ["`apply`", "First", "Second", "Time ratio"],
    [
      row("A plain label, then a computed one, on many", "many.yaml", ["plain", "computed"], 7),
      row("100 rules, then 1,000, that each add a label to 200 Deployments", "200.yaml", ["r100", "r1000"], 3),
    ],
  );
}
