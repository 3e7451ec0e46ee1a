import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CHART_FUNCTIONS } from "#core/helm/render/functions.ts";
import { seeded } from "../../../core/test/seed.ts";
import { hasPrograms, program } from "../../programs.ts";
import { functionTemplate, languageTemplate } from "./generate.ts";
import { compareWithHelm, errorsOfHelm, renderOurs, renderWithHelm } from "./judge.ts";

const BATCH = 2000;

/** Helm lists its functions nowhere, but its binary names the Go functions behind them. */
function namesInHelmBinary(): string[] {
  const symbols = readFileSync(program("helm"), "latin1").matchAll(/(?:sprig\/v3|helm\/v\d\/pkg\/engine)\.([a-z]\w+)/g);
  const asInTemplates = (name: string) => name.replace(/(?<=[YJT])(?:AML|SON|OML)/, (rest) => rest.toLowerCase());
  return Array.from(symbols, ([, name = ""]) => asInTemplates(name));
}

const AT_NOON = '(toDate "2006-01-02 15:04" "2024-03-10 12:00")';
const shape = (call: string, pattern: string) => `{{ ${call} | toString | regexMatch \`^${pattern}$\` }}`;

/** What the generator leaves out: methods, changes to an argument, and the shape of random results. */
const CHOSEN = [
  ...[
    "Major",
    "Prerelease",
    "Original",
    "IncPatch",
    "IncMinor",
    'Compare (semver "2")',
    'LessThan (semver "1.2.3")',
  ].map((method) => `{{ (semver "v1.2.3-rc.1+b").${method} }}`),
  ...[
    "Year",
    "Month",
    "Weekday",
    "YearDay",
    "Unix",
    "UnixMilli",
    "UTC",
    "IsZero",
    "AddDate 1 11 25",
    "Add 5000000000",
    'Format "Jan _2"',
  ].map((method) => `{{ ${AT_NOON}.${method} }}`),
  `{{ $d := ${AT_NOON}.Sub (dateModify "-36h30m1.5s" ${AT_NOON}) }}{{ $d }} {{ $d.Hours }} {{ int $d }} {{ toJson $d }}`,
  `{{ int ${AT_NOON}.Month }} {{ toYaml ${AT_NOON} }} {{ toYamlPretty (dict "at" ${AT_NOON}) }} {{ toDate "2006" "x" }}`,
  '{{ $a := dict }}{{ $_ := merge $a . }}{{ $_ := set $a.map "new" 1 }}{{ .map }}',
  '{{ $l := splitList "," "b,a" }}{{ $_ := sortAlpha $l }}{{ $l }}',
  "{{ keys .map .noKeys | sortAlpha }} {{ values .map.c | len }}",
  '{{ toYaml (dict (repeat 1020 "k") 1) | len }} {{ toYaml (dict (repeat 1030 "k") 1) | len }}',
  '{{ dict "a" "one\\ntwo\\n" | toYaml | fromYaml | toJson }}',
  '{{ fromYaml "base: &b {x: 1}\\nc:\\n  <<: *b\\n  y: 2" | toJson }}',
  '{{ fromYaml "a: .inf\\na: 1" }} {{ fromYaml "a: [{b: .nan}]" | keys }}',
  '{{ toYamlPretty (dict "a\\xff" "\\xfe") }}',
  '{{ derivePassword 1 "long" "password" "user" "example.com" }} {{ derivePassword 1 "none" "" "" "" }}',
  '{{ encryptAES "key" "é text" | decryptAES "key" }}',
  '{{ htpasswd "a:b" "c" }} {{ bcrypt (repeat 73 "x") }} {{ genPrivateKey "none" }}',
  '{{ genSelfSignedCert "x" (list "no address") nil 1 }}',
  '{{ buildCustomCert "eA==" "eA==" }}',
  shape('htpasswd "me" "secret"', "me:\\$2a\\$10\\$[./A-Za-z0-9]{53}"),
  shape("uuidv4", "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"),
  shape("print (randAlpha 300) (randNumeric 300) (randAlphaNum 0) (randAscii -1)", "[A-Za-z]{300}[0-9]{300}"),
  shape("print (randBytes 4) (randInt -3 -2) (shuffle `aéa`)", "[+/A-Za-z0-9]{6}==-3(aaé|aéa|éaa)"),
  shape("ago now", "0s"),
];

describe.skipIf(!hasPrograms("helm"))("templates, against Helm 4", () => {
  it("has the functions that helm has, and no others", () => {
    const names = [...new Set([...namesInHelmBinary(), ...Object.keys(CHART_FUNCTIONS), "env", "expandenv"])];
    const errors = errorsOfHelm(names.map((name) => `{{ if false }}{{ ${name} }}{{ end }}`));
    expect(names.length).toBeGreaterThan(Object.keys(CHART_FUNCTIONS).length + 20);
    expect(names.filter((_, index) => errors[index] === undefined).sort()).toEqual(Object.keys(CHART_FUNCTIONS).sort());
  });

  it("agrees on chosen templates", async () => {
    expect(await compareWithHelm(CHOSEN)).toEqual({ rendered: CHOSEN.length - 2, differences: [] });
  });

  it.each([
    ["functions", functionTemplate, 2000],
    ["the language", languageTemplate, 600],
  ])("agrees on generated templates of %s", async (_, templates, runs) => {
    const all = fc.sample(templates, seeded(runs));
    for (let start = 0; start < all.length; start += BATCH) {
      const batch = all.slice(start, start + BATCH);
      const { rendered, differences } = await compareWithHelm(batch);
      expect.soft(differences).toEqual([]);
      expect(rendered).toBeGreaterThan(batch.length / 5);
    }
  });

  it("makes secrets that helm can read", async () => {
    const ours = await renderOurs(`{{ $ca := genCAWithKey "ca" 1 (genPrivateKey "ecdsa") }}{{ $rsa := genCA "ca" 1 -}}
      {{ range list $ca $rsa }}{{ printf "%q %q\\n" (b64enc .Cert) (b64enc .Key) }}{{ end }}{{ encryptAES "k" "text" }}`);
    const [ec, rsa, encrypted] = "output" in ours ? ours.output.split("\n") : [];
    const sign = (pair?: string) => `{{ (genSignedCert "x" nil nil 1 (buildCustomCert ${pair})).Cert | trunc 16 }}`;
    expect(renderWithHelm([sign(ec), sign(rsa), `{{ decryptAES "k" "${encrypted}" }}`])).toEqual(
      ["-----BEGIN CERTI", "-----BEGIN CERTI", "text"].map((output) => ({ output })),
    );
  });
});
