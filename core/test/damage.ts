import fc from "fast-check";

const FRAGMENTS = [
  ...[
    "\n",
    "\r\n",
    "\t",
    " ",
    "  ",
    "\u00a0",
    "\uFEFF",
    "\0",
    ":",
    ": ",
    "- ",
    "? ",
    "#",
    " # c",
    ",",
    "'",
    '"',
    "\\",
    "[",
    "]",
    "{",
    "}",
  ],
  ...[
    "\n---\n",
    "\n...\n",
    "&a ",
    "*a",
    "!t ",
    "|\n",
    "|+\n",
    ">-\n",
    "<<: *a\n",
    "null",
    "{}",
    "[]",
    "__proto__",
    "\n```\n",
    "\n$ x\n",
  ],
  ...[
    "{{ .A }}",
    "{{- if .A }}\n",
    "{{- end }}\n",
    "{{ toYaml .A }}\n",
    "{{",
    "}}",
    " -}}",
    "\nkind: List\nitems:\n",
    "labels:",
    "metadata:",
  ],
];

/** A text with a few fragments thrown in and a few stretches cut out. */
export function damaged(texts: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const cut = fc.record({
    at: fc.nat(5000),
    length: fc.constantFrom(0, 0, 0, 1, 3, 20),
    fragment: fc.constantFrom("", ...FRAGMENTS),
    atLine: fc.boolean(),
  });
  return fc.tuple(texts, fc.array(cut, { minLength: 1, maxLength: 4 })).map(([text, cuts]) =>
    cuts.reduce((result, { at, length, fragment, atLine }) => {
      const anywhere = at % (result.length + 1);
      const start = atLine ? Math.max(0, result.indexOf("\n", anywhere)) : anywhere;
      return result.slice(0, start) + fragment + result.slice(start + length);
    }, text),
  );
}
