import { expect, test } from "vitest";
import { parseRules } from "../rules/parse.ts";
import { joinRules } from "./join-rules.ts";

const PLAIN = `# Whose it is
version: 1
rules:
  # Every object
  - labels: &ours { version: 1.10, mode: 0755, on: on, heritage: null, old: ~, empty: "" } # as typed
  - annotations: *ours
    patch:
      spec: { replicas: 3, paused: "true", big: 12345678901234567890 }
      status:
`;

const LAYERED = `\uFEFF---
version: 1
layers:
    # The first layer
    - name: production
      enabled: false
      rules:
          - labels: &ours { tier: web }
            annotations:
                note: |
                    two
                      lines
customPlaces:
    - { kind: Worker.example.com, path: "spec.pools[].podMeta", place: pods }
`.replaceAll("\n", "\r\n");

const JSON_RULES = '{"version": 1, "rules": [{"jsonPatch": [{"op": "add", "path": "/a", "value": null}]}]}';

const filesOf = (...texts: string[]) => texts.map((text, index) => ({ name: `${index}.yaml`, text }));

function meaningOf(...texts: string[]) {
  const { layers, customPlaces, problems } = parseRules(filesOf(...texts));
  const rules = layers.flatMap((layer) =>
    layer.rules.map(({ address, location, ...rule }) => ({ ...rule, layerEnabled: layer.enabled })),
  );
  return { rules, customPlaces, problems };
}

test("one file stays as it is", () => {
  expect(joinRules(filesOf(LAYERED))).toBe(LAYERED);
});

test.each([
  [PLAIN, LAYERED],
  [LAYERED, PLAIN, JSON_RULES],
  [PLAIN, "version: 1\nrules: []\n", PLAIN],
])("joined files mean what they meant apart (%#)", (...texts) => {
  expect(meaningOf(...texts).rules.length).toBeGreaterThan(2);
  expect(meaningOf(joinRules(filesOf(...texts)))).toEqual(meaningOf(...texts));
});

test("comments stay", () => {
  const joined = joinRules(filesOf(PLAIN, LAYERED));
  for (const comment of ["# Whose it is", "# Every object", "# as typed", "# The first layer"]) {
    expect(joined).toContain(comment);
  }
});

test("bad rules are refused with their file and line", () => {
  expect(() => joinRules(filesOf(PLAIN, "version: 1\nrules:\n  - lables: { a: b }\n"))).toThrow(/^1\.yaml:3: .*labels/);
});

test.each([`\`\`\`yaml\n${PLAIN}\`\`\`\n`, `${PLAIN}---\n\n`])(
  "a file with text around its rules joins as the clean one does",
  (text) => {
    expect(joinRules(filesOf(text, JSON_RULES))).toBe(joinRules(filesOf(PLAIN, JSON_RULES)));
  },
);
