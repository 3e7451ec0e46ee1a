import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { gunzip } from "./gunzip.ts";

const member = gzipSync(new Uint8Array(1000));

it("gives up past the limit, which all members share", () => {
  const archive = Buffer.concat([member, member, member]);
  expect([3000, 2000, 1500].map((limit) => gunzip(archive, limit)?.length)).toEqual([3000, undefined, undefined]);
});

it("throws for an archive that is cut short anywhere before its checksum", () => {
  for (let length = 2; length < member.length - 8; length++)
    expect(() => gunzip(member.subarray(0, length), 3000)).toThrow();
});
