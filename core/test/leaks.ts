/** Inputs with a planted password, broken in many ways, and the search for that password. */
import { inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { chartYaml, type Files } from "./charts.ts";

/** Every password holds this, so a part of one is found as well as the whole. */
const MARK = "Zq7hunter2Xv";

/** Most of these mean something to YAML, to `--set` or in an address. */
export const passwords: fc.Arbitrary<string> = fc
  .tuple(
    fc.constantFrom("", "", "@", "!", "*", "&", "%", "#", "{", "[", "'", '"', "`", "|", "- ", "a: ", "x,", "a\n", "é "),
    fc.constantFrom("", "", " x", ": [", ": y", "}", "]", " #c", "'", '"', "\\", "!", "\nb: c: d", "x".repeat(100)),
  )
  .map(([start, end]) => start + MARK + end);

const base64 = (text: string): string => Buffer.from(text).toString("base64");

/** Base64 spells it in three ways, depending on what comes before it. */
const SPELLINGS = ["hunter2", ...["", " ", "  "].map((before) => base64(before + MARK).slice(4, 14))];

/** The lines of some output that give the password away. A link in it is unpacked first. */
export function leaksIn(output: unknown): string[] {
  const text = (typeof output === "string" ? output : JSON.stringify(output, null, 1)).replace(
    /#v1=([\w-]+)/g,
    (_, packed) => inflateRawSync(Buffer.from(packed, "base64url")).toString(),
  );
  return text.split("\n").filter((line) => SPELLINGS.some((spelling) => line.includes(spelling)));
}

const HEAD = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n";
const indented = (text: string, margin: string): string => text.replace(/\n(?=.)/g, `\n${margin}`);
const copyOf = (password: string): string => JSON.stringify({ kind: "Secret", data: { pw: base64(password) } });
const applied = (copy: string): string =>
  `  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: ${JSON.stringify(copy)}\n`;

/** Each takes the password as YAML has it, which may be without the quotes that it needs, and as it is. */
export const SECRETS: Record<string, (written: string, password: string) => string> = {
  stringData: (pw) => `${HEAD}stringData:\n  pw: ${pw}\n`,
  data: (_, pw) => `${HEAD}data:\n  pw: ${base64(pw)}\n`,
  "data that comes first": (pw) => `apiVersion: v1\nstringData:\n  pw: ${pw}\nkind: Secret\nmetadata:\n  name: db\n`,
  "stringData under metadata": (pw) => `${HEAD}  stringData:\n    pw: ${pw}\n`,
  "stringData among the labels": (pw) => `${HEAD}  labels:\n    stringData:\n    pw: ${pw}\n`,
  "stringData among the annotations": (pw) => `${HEAD}  annotations:\n    stringData:\n      pw: ${pw}\n`,
  "an entry that is not indented": (pw) => `${HEAD}stringData:\npw: ${pw}\n`,
  stringdata: (pw) => `${HEAD}stringdata:\n  pw: ${pw}\n`,
  strnigDta: (pw) => `${HEAD}strnigDta:\n  pw: ${pw}\n`,
  "data under spec": (pw) => `${HEAD}spec:\n  data:\n    pw: ${pw}\n`,
  "kind: secret": (pw) => `${HEAD.replace("Secret", "secret")}data:\n  pw: ${pw}\n`,
  "kind: Secert": (pw) => `${HEAD.replace("Secret", "Secert")}data:\n  pw: ${pw}\n`,
  "no kind": (pw) => `${HEAD.replace("kind: Secret\n", "")}stringData:\n  pw: ${pw}\n`,
  "a tab": (pw) => `${HEAD}stringData:\n\tpw: ${pw}\n`,
  "a repeated key": (pw) => `${HEAD}stringData:\n  pw: ${pw}\nstringData: {}\n`,
  "no --- before the next object": (pw) => `${HEAD}data:\n  pw: ${pw}\n${HEAD.replace("Secret", "Service")}`,
  "a comment": (_, pw) => `${HEAD}stringData:\n  # pw: ${JSON.stringify(pw)}\n  pw: x # was ${JSON.stringify(pw)}\n`,
  "a List": (pw) => `apiVersion: v1\nkind: List\nitems:\n- ${indented(`${HEAD}stringData:\n  pw: ${pw}\n`, "  ")}`,
  JSON: (_, pw) => JSON.stringify({ apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { pw } }),
  "last-applied": (_, pw) => HEAD + applied(copyOf(pw)),
  "a ConfigMap's text": (pw) =>
    `${HEAD.replace("Secret", "ConfigMap")}data:\n  s.yaml: |\n    ${indented(`${HEAD}stringData:\n  pw: ${pw}\n`, "    ")}`,
  "a copy in a ConfigMap": (_, pw) =>
    `${HEAD}data:\n  password: ${base64(pw)}\n---\n${HEAD.replace("Secret", "ConfigMap")}data:\n  x: ${JSON.stringify(`-p ${pw}`)}\n`,
  "an address": (_, pw) =>
    `${HEAD.replace("Secret", "ConfigMap")}data:\n  url: "https://ci:${encodeURIComponent(pw)}@git.invalid/a"\n`,
};

export const manifestsWithPassword: fc.Arbitrary<string> = fc
  .tuple(fc.constantFrom(...Object.values(SECRETS)), passwords, fc.boolean())
  .map(([secret, password, isQuoted]) => secret(isQuoted ? JSON.stringify(password) : password, password));

const LAST_APPLIED = "${annotations[kubectl.kubernetes.io/last-applied-configuration]}";

/** Rules that show an object's lines, or quote its values. */
export const PRYING_RULES = [
  "rules: [{ embedded: true, labels: { team: shop }, patch: { type: Opaque } }]",
  `rules: [{ labels: { a: { template: "${LAST_APPLIED}", map: { a: b } }, b: { template: "x${LAST_APPLIED}" } } }]`,
  `rules: [{ annotations: { a: { template: "${LAST_APPLIED}" } } }]`,
  "rules: [{ require: { labels: { pw: [a] }, annotations: { kubectl.kubernetes.io/last-applied-configuration: [a] } } }]",
  ...["", "/data", "/stringData/pw", "/metadata", "/data/x"].map(
    (path) => `rules: [{ jsonPatch: [{ op: test, path: "${path}", value: a }] }]`,
  ),
  "rules: [{ patch: { data: null, stringData: null, spec: null } }]",
];

/** How a template may put `db.login` into a Secret. Its name does not give it away. */
const USES = [
  "stringData:\n  pw: {{ .Values.db.login }}",
  "stringData:\n  pw: {{ .Values.db.login | quote }}",
  "stringData:\n  pw: '{{ .Values.db.login }}'",
  "data:\n  pw: {{ .Values.db.login | b64enc }}",
  'data:\n  url: {{ printf "host=db user=%s port=1" .Values.db.login | b64enc }}',
  "stringData:\n  config: {{ toJson .Values.db | quote }}",
  "stringData:\n  config: |\n    {{- toYaml .Values.db | nindent 4 }}",
  "stringData:\n{{ .Values.db.login }}",
];

const IN_CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n";

/** What another template does with the same value. */
const OTHER_USES = [
  "",
  `${IN_CONFIG_MAP}  copy: {{ .Values.db.login | quote }}`,
  `${IN_CONFIG_MAP}  copy: {{ .Values.db.login }}`,
  `${IN_CONFIG_MAP}  copy: {{ printf "a:%s" .Values.db.login | b64enc }}`,
  "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  labels:\n    copy: {{ .Values.db.login | quote }}",
  '{{ fail (printf "%s is too weak" .Values.db.login) }}',
  '{{ fail (printf "%q is too weak" .Values.db.login) }}',
  "{{ semver .Values.db.login }}",
  "{{ range .Values.db.login }}{{ end }}",
  "{{ include .Values.db.login . }}",
];

export const chartsWithSecret: fc.Arbitrary<Files> = fc
  .tuple(fc.constantFrom(...USES), fc.constantFrom(...OTHER_USES), fc.boolean())
  .map(([use, other, isOneFile]) => ({
    "Chart.yaml": chartYaml("app"),
    "values.yaml": "db: { login: default }\n",
    "templates/secret.yaml": `${HEAD}${use}\n${isOneFile ? `---\n${other}\n` : ""}`,
    "templates/other.yaml": isOneFile ? "" : `${other}\n`,
  }));

export const valuesWith = (password: string): string => `db:\n  login: ${JSON.stringify(password)}\n`;

/** An Application whose last value is the password, just where kubestamp adds its own. */
export function applicationWith(password: string, source = "path: charts/app"): string {
  const values = indented(valuesWith(password), "        ");
  const head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: web\n";
  return `${head}spec:\n  destination:\n    namespace: shop\n  source:\n    ${source}\n    helm:\n      valuesObject:\n        ${values}`;
}
