import { expect, it } from "vitest";
import { preview } from "./preview.ts";

it("names the deployers when it is given an unknown one", () => {
  expect(() => preview({ files: [], deployer: "helm" })).toThrow(/one of .*helm3, helm4.*, and is helm\./);
});
