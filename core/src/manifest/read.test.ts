import { describe, expect, it } from "vitest";
import { findingsOf, stamp, valuesOf } from "../../test/support.ts";
import { preview } from "../preview.ts";
import { decodeText } from "./decode.ts";
import { type DocumentCache, readManifests } from "./read.ts";

const object = (name: string): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  run: |\n    echo hi\n`;
const CLEAN = `${object("a")}---\n${object("b")}`;
const RULES = "rules: [{ labels: { team: pay } }]";
const indented = (text: string, margin: string): string => text.replace(/^(?=.)/gm, margin);

describe("what people paste gives the result of the clean file", () => {
  it.each([
    ["a byte order mark", `\uFEFF${CLEAN}`],
    ["files with byte order marks, joined", `\uFEFF${object("a")}---\n\uFEFF${object("b")}`],
    ["CR line ends", CLEAN.replaceAll("\n", "\r")],
    ["a fence", `\`\`\`yaml\n${CLEAN}\`\`\`\n`],
    ["a fence with prose around it", `Try this:\n\n\`\`\`sh\nhelm template x\n\`\`\`\n~~~\n${CLEAN}~~~\nThanks: me\n`],
    ["two fences", `\`\`\`\n${object("a")}\`\`\`\nand\n\`\`\`\n${object("b")}\`\`\`\n`],
    ["a manifest outside the fence", `\`\`\`\n${object("a")}\`\`\`\n---\n${object("b")}`],
    [
      "two dry runs",
      ["a", "b"].map((name) => `NAME: x\nNAMESPACE: n\nMANIFEST:\n${object(name)}NOTES:\nHi\n`).join(""),
    ],
    ["a command after a dry run", `MANIFEST:\n${object("a")}NOTES:\nHi\n$ helm template b\n---\n${object("b")}`],
    ["a margin on all but the first line", indented(CLEAN, "    ").trimStart()],
    ["zero-width spaces", CLEAN.replaceAll("metadata", "\u200bmetadata")],
    ["only the closing fence", `${CLEAN}\`\`\`\n`],
    ["an indented fence", indented(`\`\`\`yaml\n${CLEAN}\`\`\`\n`, "   ")],
    ["a prompt", `$ helm template demo . \\\n    -n demo\n${CLEAN}me@box:~/chart$ \n`],
    [
      "two prompts",
      `PS C:\\> kubectl get cm a -o yaml\n${object("a")}[me@box ~]$ kubectl get cm b -o yaml\n${object("b")}`,
    ],
    ["a margin of spaces", indented(CLEAN, "    ")],
    ["a margin of one tab", indented(CLEAN, "\t")],
    ["no-break spaces only", CLEAN.replaceAll(" ", "\u00a0")],
    ["no-break spaces in the indentation", CLEAN.replaceAll("  ", "\u00a0 ")],
    [
      "Helm's messages",
      `WARNING: Kubernetes configuration file is group-readable.\nPulled: example.org/c:1\nDigest: sha256:0a\n${CLEAN}`,
    ],
    [
      "a dry run with --debug",
      `install.go:214: [debug] x\nNAME: demo\nNAMESPACE: prod\nUSER-SUPPLIED VALUES:\nkind: x\n\nHOOKS:\nMANIFEST:\n${CLEAN}NOTES:\n$ kubectl get pods\nkind: y\n`,
    ],
  ])("%s", (_, text) => {
    const result = stamp(text, RULES);
    expect(result.output).toBe(stamp(CLEAN, RULES).output);
    expect(result.findings.filter(({ check }) => check !== "ignored-text")).toEqual([]);
  });

  it("leaves a ConfigMap's own Markdown, prompts and no-break spaces alone", () => {
    const text = `${object("a")}  doc: |\n    \`\`\`sh\n    $ ls\n    \u00a0indented\n    \`\`\`\n  quote: "a\u00a0b"\n`;
    expect(stamp(text)).toMatchObject({ output: text, findings: [] });
  });

  it("leaves a quoted string alone whose next line looks like a prompt", () => {
    const text = `${object("a")}  say: "one\n$ two\n"\n`;
    expect(stamp(text)).toMatchObject({ output: text, findings: [] });
  });

  it("reads a kind that has a no-break space after it", () => {
    expect(stamp(object("a").replace("Map", "Map\u00a0")).objects).toMatchObject([{ kind: "ConfigMap" }]);
  });

  it("keeps the file's line numbers after dropping noise", () => {
    const [finding] = findingsOf(stamp(`Here:\n\`\`\`\n$ cat x\n${object("a")}---\na: b\n  c: d\n\`\`\`\n`), "syntax");
    expect(finding?.line).toBe(13);
  });
});

describe("what cannot be read names its cause and line, and hides nothing else", () => {
  it.each([
    ["a tab", "kind: ConfigMap\nmetadata:\n\tname: x\n", 3, /tab/],
    ["a chart template", "kind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n", 3, /helm template/],
    [
      "a template's block",
      "{{- if .Values.on }}\nkind: ConfigMap\nmetadata:\n  name: x\n{{- end }}\n",
      1,
      /helm template/,
    ],
    ["an action inside a name", "kind: ConfigMap\nmetadata:\n  name: x-{{ .Release.Name }}\n", 3, /helm template/],
    ["an open quote", 'kind: ConfigMap\nmetadata:\n  name: "x\ndata: {}\n', 3, /never closed/],
    ["JSON with a comment", '// mine\n{\n  "kind": "ConfigMap"\n}\n', 1, /no comments/],
    ["UTF-16 with no mark", "k\0i\0n\0d\0:\0\n", 1, /UTF-8/],
  ])("%s", (_, text, line, cause) => {
    const result = stamp(`${text}---\n${object("fine")}`, RULES);
    const [finding] = findingsOf(result, "syntax");
    expect(finding).toMatchObject({ file: "in.yaml", line, severity: "error", introduced: false });
    expect(`${finding?.message} ${finding?.remedy}`).toMatch(cause);
    expect(result.objects).toMatchObject([{ name: "fine", changed: true }]);
    expect(result.output.startsWith(text)).toBe(true);
  });

  it("a null key is bad metadata among labels, and bad syntax elsewhere", () => {
    const { findings } = stamp(
      "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: x\n  labels: {~: a}\ndata: {k: .inf}\n",
    );
    expect(findings.map(({ check, line }) => [check, line])).toEqual([
      ["invalid-metadata", 5],
      ["syntax", 6],
    ]);
  });

  it("bytes that are not UTF-8", () => {
    expect(() => decodeText(Uint8Array.from([0x61, 0x0a, 0xfc, 0x0a]))).toThrow("Line 2 is not valid UTF-8");
    expect(decodeText(Uint8Array.from([0xfe, 0xff, 0, 0xfc]))).toBe("ü");
  });
});

describe("JSON stays JSON", () => {
  const [a, b] = valuesOf(CLEAN);
  const labelled = valuesOf(stamp(CLEAN, RULES).output);

  it.each([0, 2, "\t"])("an array, indented by %j", (indent) => {
    const { output } = stamp(JSON.stringify([a, b], null, indent), RULES);
    expect(JSON.parse(output)).toEqual(labelled);
    if (indent !== 0) expect(output).toBe(JSON.stringify(labelled, null, indent));
  });

  it("a stream", () => {
    const { output } = stamp(`${JSON.stringify(a)}\n${JSON.stringify(b)}\n`, RULES);
    expect(
      output
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toEqual(labelled);
  });

  it("beside YAML, an array becomes a List and emoji lose their escapes, so that kubectl reads them", () => {
    const files = [
      { name: "a.json", text: '[{"kind":"A","x":"\\ud83d\\ude42"}]' },
      { name: "b.yaml", text: object("b") },
    ];
    expect(preview({ files }).output).toContain('"kind": "List", "items": [{"kind":"A","x":"🙂"}]}\n---\n');
  });

  it("beside YAML, it gets a marker", () => {
    const files = [
      { name: "a.json", text: JSON.stringify(a) },
      { name: "b.yaml", text: object("b") },
    ];
    expect(preview({ files }).output).toBe(`---\n${JSON.stringify(a)}\n---\n${object("b")}`);
  });
});

describe("objects", () => {
  it("several files are joined with markers", () => {
    const files = [object("a").trimEnd(), object("b"), `---\n${object("c")}`].map((text) => ({ name: "x", text }));
    expect(preview({ files }).output).toBe(`${CLEAN}---\n${object("c")}`);
  });

  it("a source carries on to documents that have none", () => {
    const text = `---\n# Source: c/crds/all.yaml\n${CLEAN}---\n# Source: c/templates/x.yaml\n${object("c")}`;
    expect(readManifests([{ name: "x", text }]).objects.map(({ source }) => source)).toEqual([
      "c/crds/all.yaml",
      "c/crds/all.yaml",
      "c/templates/x.yaml",
    ]);
  });

  it("the items of a typed list take its kind", () => {
    expect(stamp('{"apiVersion":"v1","kind":"SecretList","items":[{"metadata":{"name":"s"}}]}').objects).toMatchObject([
      { kind: "Secret", name: "s" },
    ]);
  });

  it("after an edit, only the edited document is read again", () => {
    const cache: DocumentCache = { readings: new Map() };
    const first = readManifests([{ name: "x", text: CLEAN }], cache).objects;
    const second = readManifests([{ name: "x", text: CLEAN.replace("name: a", "name: z") }], cache).objects;
    expect(second[0]?.name).toBe("z");
    expect(second[1]?.value).toBe(first[1]?.value);
  });
});
