import fc from "fast-check";
import { FUNCTIONS } from "#core/helm/functions/table.ts";
import * as arg from "./arguments.ts";
import { inTurn, joined, literal, maybe, oneOf } from "./arguments.ts";

/** Their results differ from run to run, or they are slow. functions.test.ts has cases for them. */
const UNPREDICTABLE =
  /^(rand|gen|uuid|shuffle|now|ago|bcrypt|htpasswd|derivePassword|..cryptAES|buildCustomCert|keys|values)/;

const ANY_BY_NAME: readonly [RegExp, fc.Arbitrary<string>][] = [
  [
    /^(add|sub|div|mod|mul|max|min|biggest|floor|ceil|round|int|float64|toDecimal)/,
    fc.oneof(arg.number, arg.number, arg.string),
  ],
  [/(first|last|rest|initial|reverse|compact|uniq|chunk|concat|join|sortAlpha|toStrings)$/i, arg.list],
  [/date/i, fc.oneof(arg.time, oneOf("0 1700000000 -1"))],
  [/^duration/, fc.oneof(arg.duration, inTurn("(int64 ", arg.number, ")"), literal(arg.smallInteger))],
  [/toml/i, arg.map],
];

const BY_TYPE: Readonly<Record<string, fc.Arbitrary<string>>> = {
  string: arg.string,
  int: arg.smallInteger,
  bool: oneOf("true false .yes1"),
  float64: oneOf("0.5 0.1 0.9"),
  map: arg.map,
  "time.Time": arg.time,
};

/** Arguments for the functions whose strings have a syntax, or whose `any` has a role. */
const SPECIAL: readonly [RegExp, fc.Arbitrary<string>[]][] = [
  [/^printf$/, [literal(joined(inTurn(arg.formatVerb, maybe(oneOf("|"))), 2)), arg.value, maybe(arg.value)]],
  [/regex(Match|Find)$/i, [arg.regex, arg.string]],
  [/regex(FindAll|Split)$/i, [arg.regex, arg.string, oneOf("-1 -1 0 1 2")]],
  [/regexReplace/i, [arg.regex, arg.string, arg.replacement]],
  [/^semver$/, [arg.version]],
  [/^semverCompare$/, [arg.constraint, arg.version]],
  [/^date$/, [arg.layout, arg.time]],
  [/^date_?in_?zone/i, [arg.layout, arg.time, arg.zone]],
  [/^htmlDateInZone/, [arg.time, arg.zone]],
  [/modify/i, [arg.duration, arg.time]],
  [/toDate/i, [inTurn(arg.layout, arg.time).map((both) => both.replace(/^(".*?")(.*)/, "$1 (date $1 $2)"))]],
  [/^urlParse/, [arg.url]],
  [/^urlJoin/, [inTurn("(urlParse ", arg.url, ")")]],
  [/^(os)?(base|dir|clean|ext|isAbs)$/i, [arg.path]],
  [/^fromYaml/, [fc.oneof(arg.yamlText, inTurn("(toYaml ", arg.value, ")"))]],
  [/fromJson/i, [arg.jsonText]],
  [/^fromToml/, [arg.tomlText]],
  [/^b..dec/, [arg.encoded]],
  [/(append|push|prepend|without)$/i, [arg.list, arg.value]],
  [/has$/i, [arg.value, arg.list]],
  [/slice$/i, [arg.list, maybe(oneOf("0 1 2")), maybe(oneOf("0 1 2"))]],
  // A map that is put into itself would make helm run out of stack.
  [/^set$/, [arg.map, arg.string, inTurn("(first (deepCopy (list ", arg.value, ")))")]],
  [/merge/i, [arg.map, inTurn("(deepCopy ", arg.map, ")"), maybe(inTurn("(deepCopy ", arg.map, ")"))]],
  [/chunk/i, [oneOf("0 1 2 5"), arg.list]],
  [/^(snake|kebab)case/, [literal(arg.text.filter((text) => !text.includes("BYTE")))]],
  [/^dig$/, [oneOf('"a";"c" "d";"a" "b"', ";"), arg.value, arg.map]],
];

function argumentsOf(name: string): fc.Arbitrary<string>[] {
  const special = SPECIAL.find(([pattern]) => pattern.test(name));
  if (special) return special[1];
  const any = ANY_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? arg.value;
  return (FUNCTIONS[name]?.parameters ?? []).map((parameter) => {
    const one = BY_TYPE[parameter.replace("...", "")] ?? any;
    return parameter.startsWith("...") ? joined(one, 3, " ") : one;
  });
}

/** The functions with the most corners come up more often. */
const weightOf = (name: string): number =>
  /^(toYaml|printf)$/.test(name)
    ? 25
    : /^(toYamlPretty|semverCompare|merge|mergeOverwrite|fromYaml|toToml)$/.test(name)
      ? 8
      : 1;

const call = fc.oneof(
  ...Object.keys(FUNCTIONS)
    .filter((name) => !UNPREDICTABLE.test(name))
    .map((name) => ({
      weight: weightOf(name),
      arbitrary: inTurn(name, ...argumentsOf(name).flatMap((one) => [" ", one])),
    })),
);

/** Shows a call's result, its type, and whether it is nil. */
export const functionTemplate = inTurn("{{ $r := ", call, " }}{{ $r }}|{{ typeOf $r }}|{{ toJson $r }}");

const operand = fc.oneof(
  oneOf(
    ". $ $x $y .text .count .none .missing .missing.deeper .none.deeper .map.c.d .list .map $.map.a $x.a .k (.missing).a (.map).b",
  ),
  oneOf("0 1 2 1.0 -1 0x10 1_000 0o7 1e2 'a' '\\n' true false nil \"\" \"a\" `r\\n` .yes1 .no1 .noItems .noKeys"),
);

const { pipeline, body } = fc.letrec<Record<"argument" | "command" | "pipeline" | "statement" | "body", string>>(
  (tie) => {
    const tag = (...content: (fc.Arbitrary<string> | string)[]) =>
      inTurn(oneOf("{{,{{ ,{{- ", ","), ...content, oneOf("}}, }}, -}}", ","));
    const otherwise = (keyword: string) =>
      maybe(inTurn(tag("else", maybe(inTurn(` ${keyword} `, tie("pipeline")))), tie("body")));
    const iterable = oneOf(".list;.map;.noItems;.none;.missing;3;(until 2);.text;.count;(int64 2)", ";");
    const jump = maybe(inTurn("{{ if ", tie("pipeline"), " }}", tag(oneOf("break continue")), "{{ end }}"));
    return {
      argument: fc.oneof({ maxDepth: 3 }, operand, operand, operand, inTurn("(", tie("pipeline"), ")")),
      command: fc.oneof(
        { maxDepth: 4 },
        operand,
        inTurn(oneOf("not len empty toString kindOf upper int html js urlquery print"), " ", tie("argument")),
        inTurn(
          oneOf("and or eq ne lt le gt ge index default print list hasKey get repeat"),
          " ",
          tie("argument"),
          " ",
          tie("argument"),
        ),
        inTurn(oneOf("and or eq index ternary"), " ", tie("argument"), " ", tie("argument"), " ", tie("argument")),
      ),
      pipeline: inTurn(
        tie("command"),
        maybe(maybe(oneOf(" | quote; | not; | default 5; | and 1; | or 0; | toJson; | len; | eq 1; | trim", ";"))),
      ),
      statement: fc.oneof(
        { maxDepth: 3 },
        oneOf("a, b ,\n  , c\n,é,}},{ {", ","),
        tag(tie("pipeline")),
        tag(oneOf("$x := ,$x = ,$y = ", ","), tie("pipeline")),
        tag("/* note */"),
        inTurn(tag("if ", maybe(oneOf("$x := ", ",")), tie("pipeline")), tie("body"), otherwise("if"), tag("end")),
        inTurn(tag("with ", maybe(oneOf("$y := ", ",")), tie("pipeline")), tie("body"), otherwise("with"), tag("end")),
        inTurn(
          tag("range ", oneOf(";$x := ;$x, $y := ;$x = ", ";"), iterable),
          jump,
          tie("body"),
          maybe(inTurn(tag("else"), tie("body"))),
          tag("end"),
        ),
        tag(oneOf('template "shown";include "shown";tpl "{{ . }}"', ";"), " ", tie("argument")),
      ),
      body: joined(tie("statement"), 2),
    };
  },
);

const PREAMBLE = '{{ define "shown" }}<{{ . }}>{{ end }}{{ $x := .map }}{{ $y := 1 }}';

export const languageTemplate = inTurn(PREAMBLE, fc.oneof(body, inTurn("{{ ", pipeline, " }}")), "{{ $x }}{{ $y }}");
