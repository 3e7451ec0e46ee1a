import fc from "fast-check";

// Expressions for the arguments of functions, as they are written in a template.

export const oneOf = (words: string, separator = " ") => fc.constantFrom(...words.split(separator));
export const joined = (part: fc.Arbitrary<string>, maxLength: number, separator = "") =>
  fc.array(part, { maxLength, size: "max" }).map((parts) => parts.join(separator));
export const inTurn = (...parts: (fc.Arbitrary<string> | string)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((texts) => texts.join(""));
export const maybe = (part: fc.Arbitrary<string>) => fc.oneof(fc.constant(""), part);

/** A Go string literal. `BYTE` stands for a byte that is not UTF-8. */
export const literal = (text: fc.Arbitrary<string>) =>
  text.map((value) => JSON.stringify(value).replaceAll("BYTE", "\\xff"));

const word = oneOf("a b ab Hello world HTTP fooBar x1 2 10 007 é Ünï 日本 ß - _ . / : , =");
const awkward = fc.constantFrom(
  ..."\"'\\#&*!|>%@`{}[]?<$\t\r\0\x1b\x7f\x85\xa0\u2028\ufeff😀",
  "BYTE",
  "---",
  ": ",
  " #",
);
const gap = fc.constantFrom(" ", " ", "  ", "\n");
const lookalike = oneOf(
  "true No ~ null y 1e3 0x1F 0o17 017 08 1_000 -0 +5 1.0 1.50 .5 5. .inf 1:30 2001-02-03 2001-02-30 2001-2-3T4:5:6Z << = 0b11 1e999 NaN 9223372036854775808 -7 42",
);
const prose = joined(
  fc.oneof({ weight: 12, arbitrary: inTurn(word, word, " ") }, { weight: 1, arbitrary: awkward }),
  40,
);
export const text = fc.oneof(
  { weight: 3, arbitrary: joined(fc.oneof(word, word, gap), 8) },
  { weight: 2, arbitrary: joined(fc.oneof(word, awkward, gap), 5) },
  { weight: 2, arbitrary: lookalike },
  { weight: 1, arbitrary: inTurn(prose, maybe(gap), prose, word) },
);

export const string = fc.oneof(
  { weight: 9, arbitrary: literal(text) },
  { weight: 1, arbitrary: oneOf(".text .empty .map.a") },
);
export const smallInteger = fc.integer({ min: -3, max: 12 }).map(String);
const float = oneOf(
  "0.0 1.0 -1.5 2.5 0.125 0.1 3.14159 1e6 1234567.5 1e-5 1e-7 1e20 1e21 -0.0 99.995 .count .million .half",
);
export const number = fc.oneof(
  smallInteger,
  float,
  oneOf('255;-128;65;128512;9223372036854775807;(int64 7);(add 1 2);(float64 "inf")', ";"),
);

export const { value, list, map } = fc.letrec<Record<"value" | "list" | "map", string>>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(string, string, number, oneOf("true false nil .none .missing")),
    fc.oneof(string, number),
    tie("list"),
    tie("map"),
  ),
  list: fc.oneof(
    { weight: 3, arbitrary: inTurn("(list ", joined(tie("value"), 3, " "), ")") },
    {
      weight: 1,
      arbitrary: oneOf('.list;.noItems;(until 3);(splitList "," "b,a,b");(rest (list));(list 1 1.0 1 "1")', ";"),
    },
  ),
  map: fc.oneof(
    {
      weight: 4,
      arbitrary: inTurn(
        "(dict ",
        joined(inTurn(fc.oneof(oneOf('"a" "b" "c"'), string), " ", tie("value")), 3, " "),
        ")",
      ),
    },
    { weight: 1, arbitrary: oneOf(".map .noKeys .map.c") },
  ),
}));

export const formatVerb = inTurn(
  "%",
  maybe(joined(oneOf("+,-,#, ,0", ","), 2)),
  maybe(maybe(oneOf("1 6 12 * [2] [1] [9]"))),
  maybe(maybe(oneOf(". .0 .2 .7 .20 .*"))),
  oneOf("v v v s s d d q f g e x X t T c U b o O E G F z %"),
);

const regexAtom = oneOf(
  "a b o . \\d \\w \\s \\W [a-c] [^a-z] [[:upper:]] \\pL é - \\. (a|b) (?:l+) (?P<n>\\w) (\\d)? ^ $ \\b (?i) (?m) (?s) | \\z (?=a) \\1 (",
);
export const regex = literal(joined(inTurn(regexAtom, maybe(oneOf("* + ? *? {2} {1,2}"))), 3));
export const replacement = literal(joined(oneOf("x - $0 $1 ${1} $2 $n ${n} $$ $ \\"), 3));

const versionNumber = oneOf("0 0 1 1 2 10");
const prerelease = maybe(maybe(oneOf("-0 -alpha -alpha.1 -rc.10 -rc.2 -01 +build -gke.5+x")));
const dotted = (part: fc.Arbitrary<string>) =>
  inTurn(
    maybe(oneOf("v")),
    fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(".")),
    prerelease,
  );
export const version = literal(dotted(versionNumber));
const comparison = inTurn(
  oneOf(",=,!=,>,<,>=,<=,=>,~,~>,^,>= ", ","),
  dotted(fc.oneof(versionNumber, versionNumber, oneOf("x *"))),
);
export const constraint = literal(inTurn(comparison, maybe(inTurn(oneOf(" ;, ;,; || ; - ", ";"), comparison))));

export const duration = literal(
  inTurn(maybe(oneOf("-")), joined(inTurn(oneOf("0 1 90 1.5 .25 2400"), oneOf("h m s ms us ns d")), 3)),
);
export const layout = literal(
  joined(
    oneOf(
      "2006,06,01,1,Jan,January,02,2,_2,002,Mon,Monday,15,03,3,04,4,05,5,PM,pm,.000,.999,Z07:00,-0700,-07,MST,-,:,T, , ,x",
      ",",
    ),
    7,
  ),
);
export const time = inTurn(
  '(toDate "2006-01-02T15:04:05Z07:00" "',
  oneOf("2024-02-29 1999-12-31 2031-07-04"),
  oneOf("T00:00:00 T13:05:09.25 T23:59:59"),
  oneOf("Z +02:00 -09:30"),
  '")',
);
export const zone = literal(oneOf("UTC,Local,,America/New_York,Europe/Berlin,Nowhere", ","));

export const url = literal(
  inTurn(
    oneOf("https://,HTTP://,postgres://,//,,mailto:,/", ","),
    maybe(oneOf("me@ me:p%40ss@ a@b@")),
    oneOf("example.com,db:5432,[::1]:80,[x],a:b,h:1:2,a b,é,", ","),
    maybe(oneOf("/,/a/../b,/a%20b,/%zz,/x:y z", ",")),
    maybe(oneOf("? ?a=1&b=%20")),
    maybe(oneOf("# #top #a%2Fb")),
  ),
);
export const path = literal(joined(oneOf("/ / a b.txt . .. .c"), 6));

const yamlScalar = fc.oneof(
  lookalike,
  word,
  oneOf(`"a\\tb";'it''s';[1, b];{a: 1};{};!!str 5;&x 1;|\n    one\n    two;>-\n    one\n\n    two`, ";"),
);
export const yamlText = literal(
  inTurn(
    maybe(oneOf("---\n,# note\n", ",")),
    joined(inTurn(oneOf("a: ,b: ,1: ,on: ,1.5: ,c:\n  d: ,e:\n- ", ","), yamlScalar), 4, "\n"),
    maybe(oneOf("\n,\n---\nz: 1\n", ",")),
  ),
);
export const jsonText = literal(
  fc.oneof(
    fc.json({ maxDepth: 2 }),
    joined(oneOf('{ } [ ] , : "a" "\\u00e9\\ud83d" "\\x" 1 -  1.5e3 01 1. true nul " x'), 6),
  ),
);
export const tomlText = literal(
  fc
    .subarray([
      "a = 1",
      "b = 1.0",
      's = "é\\n"',
      "l = [1, 'x']",
      "d = 1979-05-27T07:32:00Z",
      "e = 1979-05-27",
      "i = { x = true }",
      "[t]",
      "k.m = 0x10",
      "[[u]]",
      "v = 2",
    ])
    .map((lines) => lines.join("\n")),
);
export const encoded = literal(joined(oneOf("QQ,QUJD,ME,MFRGG,=,==,===,\n,!,A", ","), 4));
