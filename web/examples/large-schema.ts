const OPEN_SCHEMA = /^( *)x-kubernetes-preserve-unknown-fields: true$/m;
const STAGES = ["accept", "route", "store", "replicate", "deliver", "expire"];
const SETTINGS = ["batchSize", "bufferBytes", "retries", "timeoutSeconds", "workers"];
const TIERS = 36;

/** Spells out an open-ended schema until its CRD passes 256 KiB, so that no file of that size has to be shipped. */
export function withLargeSchema(render: string): string {
  return render.replace(OPEN_SCHEMA, (_line, indent: string) =>
    ["properties:", ...tuningFields()].map((line) => indent + line).join("\n"),
  );
}

function* tuningFields(): Generator<string> {
  for (let tier = 1; tier <= TIERS; tier++) {
    for (const stage of STAGES) {
      yield* [`  ${stage}Tier${tier}:`, "    type: object", "    properties:"];
      for (const setting of SETTINGS) {
        yield `      ${setting}:`;
        yield "        type: integer";
        yield `        description: Overrides ${setting} in the ${stage} stage, for messages of priority ${tier}.`;
        yield "          Where it is not set, the broker takes the value of the next lower priority,";
        yield "          and then its own default. A change takes effect at the next restart.";
      }
    }
  }
}
