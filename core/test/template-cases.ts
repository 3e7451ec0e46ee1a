/** The values that these templates get. */
export const TEMPLATE_VALUES =
  "big: 1000000\nlist: [a, null, b]\nmap: { b: 2, a: 1 }\nempty: {}\nword: héllo\ngröße: 3";

/** Corners of the template language, with what Helm 4.2 prints. */
export const PRINTED: readonly (readonly [template: string, printed: string])[] = [
  ["a \n{{- 1 -}}\t\r\n b", "a1b"],
  ["a {{-3}} {{ 4 -}} }}", "a -3 4}}"],
  ["a {{- /* }} \n */ -}} b{{/**/}}", "ab"],
  ["{{ print\n  1\n  2\n| print 3 | }}", "31 2"],
  [
    "{{ 0x1F }} {{ 0o17 }} {{ 017 }} {{ 0b11 }} {{ 1_000 }} {{ 1e3 }} {{ .5 }} {{ 0x1p-2 }} {{ 'é' }} {{ '\\n' }}",
    "31 15 15 3 1000 1000 0.5 0.25 233 10",
  ],
  ['{{ "\\u00e9\\x41\\101\\"}}" }} {{ `\\n"` }}', 'éAA"}} \\n"'],
  ["{{ .Values.big }} {{ int .Values.big }} {{ .Values.größe }} {{ len .Values.word }}", "1e+06 1000000 3 6"],
  ["{{ .Values.list }} {{ .Values.map }} [{{ .Values.gone }}]", "[a <nil> b] map[a:1 b:2] []"],
  ["[{{ (.Values.gone).a.b }}{{ $x := .Values.gone }}{{ $x.a }}]", "[]"],
  [
    "{{ $x := 1 }}{{ if true }}{{ $x := 2 }}{{ $x = 3 }}{{ end }}{{ $x }}{{ with 1 }}{{ $x = 4 }}{{ end }}{{ $x }}",
    "14",
  ],
  ["{{ if $x := 0 }}a{{ else if $y := 0 }}b{{ else }}{{ $x }}{{ $y }}{{ end }}", "00"],
  ["{{ with 0 }}a{{ else with 2 }}{{ . }}{{ else }}c{{ end }}", "2"],
  ["{{ range $k, $v := .Values.map }}{{ $k }}{{ $v }}{{ . }}{{ end }}", "a11b22"],
  ["{{ range .Values.empty }}a{{ else }}b{{ end }}{{ range .Values.gone }}a{{ else }}c{{ end }}", "bc"],
  [
    "{{ range $i := 5 }}{{ if eq $i 1 }}{{ continue }}{{ end }}{{ if eq $i 3 }}{{ break }}{{ end }}{{ $i }}{{ end }}",
    "02",
  ],
  ["{{ $i := 0 }}{{ $v := 0 }}{{ range $i, $v = .Values.list }}{{ end }}{{ $i }}{{ $v }}", "2b"],
  ['{{ $m := dict "a" 1 "b" 2 }}{{ range $m }}{{ $_ := unset $m "b" }}{{ . }}{{ end }}', "12"],
  ['{{ or 0 "" "a" (fail "no") }} {{ and 1 0 (fail "no") }} {{ 5 | and 1 }} {{ not .Values.empty }}', "a 0 5 true"],
  [
    "{{ eq 1 2 1 }} {{ eq (int64 1) 1 }} {{ eq .Values.gone nil }} {{ eq .Values.map nil }} {{ lt 1.5 2.0 }} {{ ge `b` `a` }}",
    "true true true false true true",
  ],
  ['{{ index .Values "list" 2 }} {{ index "a" 0 }} [{{ index .Values "gone" }}]', "b 97 []"],
  ['{{ trunc 2.0 "abc" }} {{ $x := .Values.gone }}{{ hasKey $x "a" }}', "ab false"],
  [
    '{{ html "<a b=\'c\'>&" }} {{ js "<\'a\'=é\\n" }} {{ urlquery "a b/é" 1 }}',
    "&lt;a b=&#39;c&#39;&gt;&amp; \\u003C\\'a\\'\\u003Dé\\u000A a+b%2F%C3%A91",
  ],
  ['{{ block "named" 1 }}{{ . }}{{ $ }}{{ end }}{{ template "named" 2 }}[{{ template "named" }}]', "1122[]"],
  ['{{ "a" | .Files.Get }}{{ .Capabilities.KubeVersion }} {{ (semver "1.2.3").Minor }}', "v1.36.0 2"],
];

/** Templates that Helm refuses, with a part of our message. */
export const REFUSED: readonly (readonly [template: string, message: string])[] = [
  ["{{ if true }}", "this if has no end"],
  ["{{ end }}", "unexpected {{end}}"],
  ["{{ 1 ", "unclosed action"],
  ["{{ (1 }}", "unclosed left paren"],
  ["{{ }}", "missing value for command"],
  ["{{/* a */ }}", "comment ends before closing delimiter"],
  ["{{ .Values.a-b }}", "bad character U+002D '-'"],
  ["{{ $x }}", 'undefined variable "$x"'],
  ["{{ $x = 1 }}", "undefined variable: $x"],
  ["{{ if 0 }}{{ $x := 1 }}{{ else }}{{ $x }}{{ end }}", "undefined variable: $x"],
  ["{{ break }}", "outside {{range}}"],
  ["{{ 1 | 2 }}", "non executable command"],
  ["{{ 1 2 }}", "can't give argument to non-function"],
  ["{{ nil }}", "nil is not a command"],
  ["{{ 09 }}", "illegal number syntax"],
  ['{{ "\\q" }}', "invalid syntax in the string"],
  ['{{ if 1 }}{{ define "a" }}{{ end }}{{ end }}', 'unexpected "define"'],
  ['{{ define "a" }}1{{ end }}{{ define "a" }}2{{ end }}', "multiple definition"],
  ['{{ template "gone" }}', 'template "gone" not defined'],
  ["{{ .Values.gone.a }}", "nil pointer evaluating interface {}.a"],
  ["{{ range .Values.list }}{{ if not . }}{{ .a }}{{ end }}{{ end }}", "nil pointer evaluating"],
  ["{{ .Values.word.a }}", "can't evaluate field a in type string"],
  ["{{ .Values.word 1 }}", "is not a method but has arguments"],
  ["{{ range .Values.word }}{{ end }}", "range can't iterate over héllo"],
  ["{{ eq .Values.big 1 }}", "incompatible types for comparison: float64 and int"],
  ["{{ eq .Values.map .Values.map }}", "non-comparable type"],
  ["{{ lt .Values.gone 1 }}", "invalid type for comparison"],
  ['{{ trunc .Values.big "a" }}', "expected int; got float64"],
  ['{{ hasKey .Values.gone "a" }}', "expected map[string]interface {}; got interface {}"],
  ["{{ .Values.gone | upper }}", "invalid value; expected string"],
  ["{{ upper }}", "wrong number of args for upper: want 1 got 0"],
  ["{{ index .Values.list 3 }}", "index out of range: 3"],
  ["{{ len 1 }}", "len of type int"],
];
