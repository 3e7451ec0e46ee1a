import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { codeBlock, codeSpan, prose } from "./markdown-text.ts";

const PIECES = ["`", "``", "```", " ", "\n", "*", "_", "~~", "\\", "|", "#", "<b>", "&amp;", "[a](b)", "![", "a", "é"];
const LINKS = ["https://example.com", "www.example.com", "a@example.com", "@name", "#12", ":smile:"];
const userText = fc.array(fc.constantFrom(...PIECES, ...LINKS), { minLength: 1 }).map((pieces) => pieces.join(""));
const SEEDED = { seed: 1, numRuns: 1000 };

function inlineTokens(markdown: string) {
  const blocks = marked.lexer(`Here: ${markdown} there`);
  expect(blocks.map((block) => block.type)).toEqual(["paragraph"]);
  return blocks.flatMap((block) => ("tokens" in block && block.tokens) || []);
}

test("an ordinary message reads as it was written", () => {
  const message = `Deployment web's selector (\`app=web\`) can't change, so "helm upgrade" fails: 2 of 3.`;
  expect(prose(message)).toBe(message);
});

test("in a sentence, whatever could be markup is code", () => {
  fc.assert(
    fc.property(userText, (text) => {
      for (const token of inlineTokens(prose(text))) {
        if (token.type !== "codespan") expect(token.raw).toMatch(/^[\p{L} :]*$/u);
      }
    }),
    SEEDED,
  );
});

test("a code span holds the whole text", () => {
  fc.assert(
    fc.property(userText, (text) => {
      fc.pre(text.trim() !== "");
      const html = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
      expect(marked.parseInline(codeSpan(text))).toBe(`<code>${html.replaceAll("\n", "\\n")}</code>`);
    }),
    SEEDED,
  );
});

test("nothing ends a code block early", () => {
  fc.assert(
    fc.property(userText, (text) => {
      const blocks = marked.lexer(codeBlock("diff", `${text}\n`)).filter((block) => block.type !== "space");
      expect(blocks).toMatchObject([{ type: "code", text }]);
    }),
    SEEDED,
  );
});
