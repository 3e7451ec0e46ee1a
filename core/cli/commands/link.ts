import { Command, InvalidArgumentError, Option } from "commander";
import { Refusal } from "../../src/limits.ts";
import { parseRules } from "../../src/rules/index.ts";
import { encodeLink, joinRules, LOCAL_PAGE, mayHoldSecretValues, secretRules } from "../../src/share/index.ts";
import { type RuleOptions, withRuleOptions } from "../options.ts";
import { notice, print } from "../output.ts";
import { readRules } from "../rules.ts";

interface LinkOptions extends RuleOptions {
  readonly base: string;
}

export function linkCommand(): Command {
  return withRuleOptions(new Command("link"))
    .description("print a share link that holds the rules")
    .addOption(
      new Option("--base <URL>", "the page that the link opens")
        .env("KUBESTAMP_LINK_BASE")
        .default(LOCAL_PAGE)
        .argParser(pageAddress),
    )
    .action(link);
}

async function link(options: LinkOptions): Promise<void> {
  const files = await readRules(options);
  if (files.length === 0) throw new Refusal("There are no rules to share. Name a rule file with -r.");
  print(`${encodeLink({ rules: joinRules(files) }, options.base)}\n`);
  const ruleSet = parseRules(files);
  const writers = secretRules(ruleSet);
  for (const rule of writers) {
    notice(`kubestamp: The rule ${rule.id} writes a Secret's data. Whoever gets this link can read it.`);
  }
  if (writers.length === 0 && files.some(({ text }) => mayHoldSecretValues(text, ruleSet))) {
    notice(
      "kubestamp: The rules may hold a secret value, in an address or a comment. Whoever gets this link can read it.",
    );
  }
  if (options.base === LOCAL_PAGE && process.stdout.isTTY) {
    notice("This link opens for whoever runs kubestamp on their own machine. Name a hosted page with --base.");
  }
}

function pageAddress(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text).href;
  throw new InvalidArgumentError("Give the page's whole address, such as https://example.com/kubestamp/.");
}
