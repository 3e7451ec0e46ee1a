import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { compileChunk } from "../../core/cli/code-cache.ts";
import { available } from "../../core/test/shared.ts";

const built = process.env.KUBESTAMP_BIN ?? "";

test.skipIf(!available("the built command", built !== ""))("V8 accepts the bytecode that the build saved", () => {
  for (const chunk of ["main.cjs", "apply.cjs"]) {
    expect(compileChunk(join(dirname(built), chunk)).cachedDataRejected).toBe(false);
  }
});
