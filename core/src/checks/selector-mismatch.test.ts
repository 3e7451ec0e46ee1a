import { describe, expect, it } from "vitest";
import { fixed, found, rules, workload } from "../../test/objects.ts";

const web = workload("Deployment", "web");
const relabel = (value: string) => rules(`name: App, places: [pods], labels: { app: ${value} }`);

describe("selector-mismatch", () => {
  it.each([
    ["shop", "changes the label `app`. The selector asks for `app=web`, and the template has `app=shop`."],
    ["null", "removes the label `app`. The selector asks for `app=web`, and the template lacks that label."],
  ])("names the rule and the label when `app` is set to %s", (value, why) => {
    const message = `This Deployment would be refused: its selector does not match its pod template. Rule “App” ${why}`;
    expect(found("selector-mismatch", web, relabel(value))).toMatchObject([{ message, rule: "#1/App" }]);
  });

  it("does not blame a rule that adds another label", () => {
    const broken = web.replace("app: web", "app: other");
    const findings = found("selector-mismatch", broken, rules("places: [pods], labels: { team: pay }"));
    expect(findings).toMatchObject([{ rule: null, introduced: false }]);
  });

  it("holds for a hook, which is exempt only from `immutable`", () => {
    const hook = web.replace("  name: web", "  name: web\n  annotations: { helm.sh/hook: pre-install }");
    expect(found("selector-mismatch", hook, relabel("shop"))).toHaveLength(1);
  });

  it("leaves a custom kind of the same name alone", () => {
    expect(found("selector-mismatch", web.replace("apps/v1", "example.com/v1"), relabel("shop"))).toEqual([]);
  });

  it("is fixed by excluding the object", () => {
    expect(fixed("selector-mismatch", web, relabel("shop"))).toContain("exclude");
  });
});
