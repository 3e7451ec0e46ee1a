import { describe, expect, test } from "vitest";
import { rules } from "../../test/objects.ts";
import { hasShared, readShared, sharedYamlFiles } from "../../test/shared.ts";
import { stamp } from "../../test/support.ts";

describe.skipIf(!hasShared())("a harmless label on objects and pods", () => {
  const ruleFile = rules("places: [object, pods], labels: { example.org/team: platform }");

  test.each(sharedYamlFiles("corpus/charts"))("brings no error and no new warning to %s", (file) => {
    const { findings } = stamp(readShared(file), ruleFile, { serverSide: true, namespace: "demo" });
    const alarms = findings.filter(
      ({ severity, introduced }) => severity === "error" || (severity === "warning" && introduced),
    );
    expect(alarms).toEqual([]);
  });
});
