import { describe, expect, it } from "vitest";
import { hasApiServer, here, withServer } from "./server.ts";

describe.skipIf(!hasApiServer())("recheck-verdicts", () => {
  // All cases take minutes. A few keep the script in working order.
  it("finds that the server still gives the recorded verdicts", { timeout: 300_000 }, async () => {
    const cases = here("../../core/test/fixtures/apiserver/cases.jsonl");
    expect(await withServer([process.execPath, here("recheck-verdicts"), cases, "cel-01"])).toMatch(
      /^[1-9]\d* agree, 0 differ/,
    );
  });
});
