import { expect, it } from "vitest";
import { decodeText } from "./decode.ts";
import { encodeLike } from "./encode.ts";

it.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("an edited file in %s keeps its encoding", (_, save) => {
  const original = save("a: é\n");
  expect(Buffer.from(encodeLike(original, `${decodeText(original)}b: 🙂\n`))).toEqual(save("a: é\nb: 🙂\n"));
});
