import { createPrivateKey, X509Certificate } from "node:crypto";
import { compareSync } from "bcryptjs";
import { describe, expect, it } from "vitest";
import { openChart, renderChart } from "../../helm.ts";

// e2e/helm/templates compares the functions with helm. These tests need no helm.

async function chartOf(template: string) {
  const files = { "Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", "templates/NOTES.txt": template };
  return openChart(Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text) })));
}

const render = async (template: string) => (await renderChart(await chartOf(template))).notes;

describe("functions", () => {
  it.each([
    [
      'toYaml (dict "b10" 1e6 "b9" "on" "B" (list "a: b" "x\\ny\\n"))',
      "B:\n- 'a: b'\n- |\n  x\n  y\nb9: \"on\"\nb10: 1000000",
    ],
    ['printf "%v %.0f %5s|%d %s" 1e6 2.5 "é" 1.5', "1e+06 2     é|%!d(float64=1.5) %!s(MISSING)"],
    ['merge (dict "a" false "b" 1) (dict "a" true "b" 2)', "map[a:true b:1]"],
    ['regexReplaceAll "(a*)" "baac" "<$1x>"', "<>b<>c<>"],
    ['list (semverCompare ">=1.19" "1.30.1-gke.1") (semverCompare ">=1.19-0" "1.30.1-gke.1")', "[false true]"],
    ["addf 0.1 0.2", "0.3"],
    ['dateInZone "Mon 15:04 MST" 1700000000 "Europe/Berlin"', "Tue 23:13 CET"],
    ['fromJson "{1"', "map[Error:invalid character '1' looking for beginning of object key string]"],
  ])("%s", async (call, output) => expect(await render(`{{ ${call} }}`)).toBe(output));

  it.each([
    "{{ until 1000000000 }}",
    '{{ repeat 1000000000 "x" }}',
    "{{ randAlpha 1000000000 }}",
    '{{ repeat 60000000 "x" | trimAll "y" }}',
    '{{ $m := dict }}{{ set $m "self" $m }}',
    '{{ $m := dict }}{{ deepCopy (set $m "self" $m) | len }}',
    ...["toString", "toJson", "toYaml"].map(
      (write) =>
        `{{ $l := list (repeat 9999 "x") }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}{{ ${write} $l | len }}`,
    ),
  ])("stops at a limit: %s", (template) => expect(render(template)).rejects.toMatchObject({ code: "limit" }));

  it("does not backtrack in a regular expression", async () => {
    expect(await render('{{ regexMatch "^(a+)+$" (print (repeat 5000 "a") "b") }}')).toBe("false");
  });
});

describe("secrets", () => {
  it.each([
    '(genCA "ca" 10)',
    ...["ecdsa", "ed25519"].map((type) => `(genCAWithKey "ca" 10 (genPrivateKey "${type}"))`),
  ])("%s signs a certificate that OpenSSL accepts", async (authority) => {
    const leaf = 'genSignedCert "web" (list "10.0.0.1" "::1") (list "web.svc") 20000 $ca';
    const [ca, signed] = JSON.parse(await render(`{{ $ca := ${authority} }}{{ list $ca (${leaf}) | toJson }}`));
    const [issuer, certificate] = [new X509Certificate(ca.Cert), new X509Certificate(signed.Cert)];
    expect([issuer.ca, certificate.ca]).toEqual([true, false]);
    expect(certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey)).toBe(true);
    expect(certificate.checkPrivateKey(createPrivateKey(signed.Key))).toBe(true);
    expect(certificate.subjectAltName).toBe("DNS:web.svc, IP Address:10.0.0.1, IP Address:0:0:0:0:0:0:0:1");
    expect(Date.parse(certificate.validTo) - Date.parse(certificate.validFrom)).toBe(20000 * 86_400_000);
  });

  it("hashes a password", async () => expect(compareSync("é!", await render('{{ bcrypt "é!" }}'))).toBe(true));

  it("differ between calls and between charts, but not between renders", async () => {
    const template = "{{ range 2 }}{{ randAlphaNum 20 }} {{ end }}";
    const chart = await chartOf(template);
    const { notes } = await renderChart(chart);
    expect((await renderChart(chart)).notes).toBe(notes);
    expect(new Set(`${notes}${await render(template)}`.trim().split(" ")).size).toBe(4);
  });
});
