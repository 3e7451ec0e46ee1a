import {
  code,
  enumerate,
  type Finding,
  type Hint,
  type Missing,
  type SettingChange,
  shellQuote,
} from "../../src/findings/index.ts";
import { describeObject } from "../../src/manifest/index.ts";

const FLAGS: Record<SettingChange["name"], readonly [flag: string, placeholder: string]> = {
  namespace: ["-n", "NAMESPACE"],
  release: ["--release", "NAME"],
  deployer: ["--deployer", "NAME"],
  against: ["--against", "FILE"],
  firstInstall: ["--first-install", ""],
};

const HINTS: Record<Hint, string> = {
  repository: "Use `--releases PATH`.",
  manifests: "Use `kubestamp check FILE`.",
  "unchecked-release":
    "`--releases` says where to search, `kubestamp check FILE` checks manifests, and `--skip` leaves a release out.",
  capabilities: "Use `--api-versions` and `--kube-version`.",
  import: "`kubestamp import` turns a kustomization into a rule file.",
  values: "`kubestamp values --format json` has the values.",
  "export-kustomize": "Use `kubestamp export kustomize --chart CHART`.",
  "export-argocd": "Use `kubestamp export argocd --chart CHART`.",
};

function howToSupply(missing: Missing): string {
  switch (missing.type) {
    case "chart":
      return missing.pull
        ? `Download the chart with \`${missing.pull}\`, and put it into the folder of \`--charts\`${missing.archive.includes("/") ? `, as ${code(missing.archive)}` : ""}.`
        : `Put the chart into the folder of \`--charts\`, as ${code(missing.archive)}.`;
    case "source":
      return `Get a copy of it, and use \`--source ${shellQuote(`${missing.address}=DIR`)}\`. If it is this repository, DIR is its root.`;
    case "revision":
      return `Fetch ${code(missing.revision)}, for example with \`git fetch --tags\`. A shallow clone also needs \`--unshallow\`.`;
    case "object":
      return `Put the ${missing.kind} ${code(missing.name)} into a file, and use \`--outside FILE\`.`;
    case "clusters":
      return "Put the clusters' Secrets into a file, and use `--outside FILE`. They need no `config`.";
    case "root": {
      const choices = missing.values.length > 0 ? ` It has ${enumerate(missing.values.map(code), 5)}.` : "";
      return `Use \`--releases ${shellQuote(missing.path || ".")} -f VALUES\`, or list the chart under \`roots\` in .kubestamp.yaml.${choices}`;
    }
  }
}

/** The remedy, and how the command carries it out. */
export function remedyOf(finding: Finding & { readonly members?: readonly Finding[] }): string {
  const { setting, hint, missing, commands, object, members = [] } = finding;
  const isOfFirst = commands?.length && object && members.some((each) => `${each.commands}` !== `${commands}`);
  const remedy = isOfFirst
    ? `${finding.remedy} These commands are only for ${code(describeObject(object))}, and \`--format json\` has those for the others.`
    : finding.remedy;
  if (missing) return howToSupply(missing);
  if (!setting) return hint ? `${remedy} ${HINTS[hint]}` : remedy;
  const [flag, placeholder] = FLAGS[setting.name];
  return `${remedy} Use ${code(`${flag} ${setting.value ?? placeholder}`.trim())}.`;
}
