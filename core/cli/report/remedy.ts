import { code, type Finding, type Hint, type SettingChange } from "../../src/findings/index.ts";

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

/** The remedy, and how the command carries it out. */
export function remedyOf({ remedy, setting, hint }: Finding): string {
  if (!setting) return hint ? `${remedy} ${HINTS[hint]}` : remedy;
  const [flag, placeholder] = FLAGS[setting.name];
  return `${remedy} Use ${code(`${flag} ${setting.value ?? placeholder}`.trim())}.`;
}
