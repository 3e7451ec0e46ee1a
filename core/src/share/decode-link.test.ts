import { deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import pinned from "../../test/fixtures/link-v1.json";
import { LIMITS, Refusal } from "../limits.ts";
import { decodeLink } from "./decode-link.ts";
import { isLink } from "./link.ts";

const { link, payload } = pinned;
const [page, letters] = link.split("#v1=") as [string, string];

const linkTo = (content: string | Buffer) => `#v1=${deflateRawSync(content).toString("base64url")}`;
const fold = (text: string, lineEnd: string) => text.replace(/.{60}/g, `$&${lineEnd}`);

test("the pinned version 1 link opens, as it must in every release", () => {
  expect(decodeLink(link)).toEqual(payload);
});

test.each(
  Object.entries({
    "as a fragment": `#v1=${letters}`,
    "without its #": `v1=${letters}`,
    "with space around it": `  ${link}\n`,
    "in angle brackets": `<${link}>`,
    "with Slack's label": `<${link}|our rules>`,
    "in Markdown": `[our rules](${link}).`,
    "in a sentence": `Try ${link} and tell me`,
    "folded by mail": fold(link, "\r\n"),
    "folded and quoted": `> > ${fold(link, "\n> > ")}`,
    "folded, then pasted into one line": fold(link, " "),
    "folded, then pasted into the address bar": fold(link, "%20"),
    "as quoted-printable": fold(link.replace("=", "=3D"), "=\r\n"),
    "with zero-width spaces": fold(link, "\u200b"),
    "with Markdown's escapes": link.replace(/[_-]/g, "\\$&"),
    "with padding": `${link}==`,
    "with escaped letters": `${page}#v1%3D${letters.replaceAll("-", "%2D").replaceAll("_", "%5f")}`,
    "inside a redirector's address": `https://safe.example/?url=${encodeURIComponent(link)}&data=05`,
  }),
)("a link opens %s", (_how, text) => {
  expect(isLink(text)).toBe(true);
  expect(decodeLink(text)).toEqual(payload);
});

test("unknown keys are ignored", () => {
  const content = '{"rules":"x","theme":"dark","__proto__":{"serverSide":true},"namespace":null}';
  expect(decodeLink(linkTo(content))).toStrictEqual({ rules: "x" });
});

describe("a link is refused", () => {
  test("as cut off, wherever it ends", () => {
    for (let length = 0; length < letters.length; length++) {
      expect(() => decodeLink(`#v1=${letters.slice(0, length)}`), `${length} letters`).toThrow(/cut off/);
    }
    expect(() => decodeLink(`${link.slice(0, -20)}…`)).toThrow(/cut off/);
  });

  test.each([
    ["is not deflate", "#v1=________"],
    ["is not JSON", linkTo("rules: []")],
    ["is not UTF-8", linkTo(Buffer.from('{"rules":"\xff"}', "latin1"))],
    ["has no rules", linkTo("null")],
    ["has rules that are not text", linkTo('{"rules":[]}')],
    ["has a setting of another type", linkTo('{"rules":"","serverSide":"yes"}')],
    ["has a chart with no content", linkTo('{"rules":"","chart":{"name":"a"}}')],
    ["has a chart that is not base64", linkTo('{"rules":"","chart":{"name":"a","archive":"é"}}')],
    ["has a dependency with no content", linkTo('{"rules":"","chart":{"name":"a","files":[],"added":[{}]}}')],
    ["has a file with no end", linkTo('{"rules":"","manifests":"","fileRanges":[{"name":"a","start":0}]}')],
  ])("as damaged when it %s", (_why, text) => {
    expect(() => decodeLink(text)).toThrow(/damaged/);
  });

  test("when it is from a newer version", () => {
    expect(() => decodeLink(`${page}#v2=${letters}`)).toThrow(/newer kubestamp.*version 2/);
  });

  test("when it is not a link", () => {
    expect(isLink("https://example.com/#section")).toBe(false);
    expect(() => decodeLink("https://example.com/#section")).toThrow(/not a kubestamp share link/);
  });

  test("one byte past the limit", () => {
    const holding = (bytes: number) => linkTo(`{"rules":"${"a".repeat(bytes - '{"rules":""}'.length)}"}`);
    expect(decodeLink(holding(LIMITS.linkBytes)).rules.length).toBeGreaterThan(LIMITS.linkBytes - 20);
    expect(() => decodeLink(holding(LIMITS.linkBytes + 1))).toThrow(/limit of 8 MB/);
  });

  test("for its size before its end is read", () => {
    expect(() => decodeLink(linkTo(Buffer.alloc(8 * LIMITS.linkBytes)).slice(0, -100))).toThrow(/limit of 8 MB/);
  });
});

test("any damage gives rules or a refusal", () => {
  const damage = fc.tuple(fc.nat(link.length), fc.nat(8), fc.string({ maxLength: 8 }));
  fc.assert(
    fc.property(damage, ([at, lost, added]) => {
      let outcome: unknown;
      try {
        outcome = decodeLink(link.slice(0, at) + added + link.slice(at + lost)).rules;
      } catch (error) {
        outcome = error;
      }
      expect(typeof outcome === "string" || outcome instanceof Refusal).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
