import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { kubestamp } from "../cli/run.ts";
import { hasPrograms } from "../programs.ts";
import { template } from "./independent.ts";
import { chartPath } from "./support.ts";

const SHOP = chartPath("shop");
const folder = mkdtempSync(join(tmpdir(), "helm-commands-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const label = file("label.yaml", "version: 1\nrules: [{ places: [object, pods], labels: { team: payments } }]");

describe.skipIf(!hasPrograms("helm"))("learn and values", () => {
  it("prints the snippet alone on stdout, explains it on stderr, and leaves no file behind", async () => {
    const scratch = join(folder, "scratch");
    mkdirSync(scratch);
    const { status, stdout, stderr } = await kubestamp(["values", "--chart", SHOP, "-r", label], {
      env: { TMPDIR: scratch },
    });
    expect([status, parse(stdout).commonLabels]).toEqual([0, { team: "payments" }]);
    expect(stderr).toContain("Values reach 11 of 14 changes (verified)");
    expect(stderr).toContain("`crds/` folder takes no values");
    expect(stderr).toContain("is changed, which restarts its pods");
    expect(readdirSync(scratch).filter((name) => name.startsWith("kubestamp"))).toEqual([]);
  });

  it("learns from an archive with a packed subchart, under values with an odd name and encoding", async () => {
    const copy = join(folder, "shop");
    cpSync(SHOP, copy, { recursive: true });
    execFileSync("helm", ["package", join(copy, "charts/store"), "-d", join(copy, "charts")]);
    rmSync(join(copy, "charts/store"), { recursive: true });
    execFileSync("helm", ["package", copy, "-d", folder]);
    const mine = file("a,b $(c).yaml", Buffer.from("\uFEFFingress:\r\n  enabled: true\r\n", "utf16le"));
    const learned = await kubestamp(["learn", join(folder, "shop-1.2.0.tgz"), "-f", mine]);
    expect(learned.stderr).toMatch(/Probing[\s\S]*Learned 16 keys on 8 objects/);

    const args = ["values", "--profile", file("shop.json", learned.stdout), "-r", label, "--format", "json"];
    const input = template(SHOP, { values: "ingress: { enabled: true }" });
    const { status, stdout } = await kubestamp([...args, "--fail-on", "warning"], { input });
    const report = JSON.parse(stdout);
    expect([status, report.confidence, report.wanted, report.reached]).toEqual([1, "learned", 15, 12]);
    expect(report.unreached[2]).toMatchObject({ path: "spec.template.metadata.labels.team", reason: "no-key" });
    expect(report.findings.map(({ check }) => check)).toEqual(["unreached", "unreached", "unreached"]);
  });

  it("fetches a chart from a repository once, and asks the user's cluster nothing", async () => {
    const repository = join(folder, "repository");
    execFileSync("helm", ["package", chartPath("strict"), "-d", repository]);
    execFileSync("helm", ["repo", "index", repository]);
    const asked = [];
    const server = createServer(({ url }, response) => {
      asked.push(url);
      response.end(readdirSync(repository).includes(url.slice(1)) ? readFileSync(join(repository, url)) : "");
    });
    onTestFinished(() => void server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const address = `http://127.0.0.1:${server.address().port}`;
    const kubeconfig = {
      clusters: [{ name: "c", cluster: { server: address } }],
      contexts: [{ name: "c", context: { cluster: "c" } }],
      "current-context": "c",
    };
    const home = join(folder, "helm-home");
    const env = {
      KUBECONFIG: file("kubeconfig", JSON.stringify(kubeconfig)),
      HELM_CACHE_HOME: home,
      HELM_CONFIG_HOME: home,
    };

    const { stdout } = await kubestamp(["learn", "strict", "--repo", address, "--chart-version", "0.1.0"], { env });
    expect(JSON.parse(stdout).chart).toEqual({ name: "strict", version: "0.1.0" });
    expect(asked).toEqual(["/index.yaml", "/strict-0.1.0.tgz"]);
  });

  it.each(["storefront", "queue-operator", "backup-operator", "test-runner"])(
    "made the example %s and its built-in profile from the chart as it is",
    async (name) => {
      const shipped = (path: string) => readFileSync(new URL(`../../public/${path}`, import.meta.url), "utf8");
      expect(template(chartPath(name)).trim()).toBe(shipped(`examples/${name}.yaml`).trim());
      const { stdout } = await kubestamp(["learn", chartPath(name), "--release", "demo"]);
      expect(stdout).toBe(shipped(`profiles/${name}.json`));
    },
  );

  it.each([
    [["learn", "./no/such/chart"], "There is no chart at ./no/such/chart"],
    [["learn", SHOP, "--release", "--post-renderer=x"], "release name"],
    [["learn", SHOP, "-f", file("bad.yaml", "a: 1\nb: [")], "bad.yaml:2"],
    [["render", SHOP, "--renderer", "helm", "-f", file("worse.yaml", "[")], "worse.yaml"],
    [["learn", chartPath("strict"), "-f", file("unknown.yaml", "podLabels: {}")], "podLabels"],
    [["values", "--chart", SHOP, "-r", file("no-rules.yaml", "version: 1\nrules: 3")], "no-rules.yaml:2"],
  ])("refuses wrong usage %#", async (args, message) => {
    const { status, stdout, stderr } = await kubestamp(args);
    expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
  });
});

describe("without helm", () => {
  const env = { PATH: folder };

  it("verifies values with the built-in renderer", async () => {
    const { status, stdout } = await kubestamp(["values", "--chart", SHOP, "-r", label, "--format", "json"], { env });
    const { confidence, renderer, reached, unreached } = JSON.parse(stdout);
    expect([status, confidence, renderer, reached]).toEqual([0, "verified", "built-in", 11]);
    expect(unreached[2].template.file).toBe("shop/templates/migrate-hook.yaml");
  });

  it.each([
    [["render", SHOP, "--renderer", "helm"], "helm is not on your PATH"],
    [["render", "example/shop"], "helm is not on your PATH to fetch it"],
    [["render", SHOP, "-f", "https://example.com/values.yaml"], "Only helm fetches a values file"],
  ])("says what needs it: %j", async (args, message) => {
    const { status, stderr } = await kubestamp(args, { env });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  it("finds a built-in profile for a render", async () => {
    const input = readFileSync(new URL("../../public/examples/storefront.yaml", import.meta.url));
    const args = ["values", "--annotate-kind", "Deployment a: b", "--fail-on", "warning"];
    const { status, stdout } = await kubestamp(args, { env, input });
    expect([status, parse(stdout)]).toEqual([0, { global: { deploymentAnnotations: { a: "b" } } }]);
    expect(stdout).toContain("(learned");
  });

  it("names a profile that cannot be read", async () => {
    const { status, stderr } = await kubestamp(["values", "--profile", label, "-r", label], { env, input: "" });
    expect([status, stderr]).toEqual([2, expect.stringContaining("label.yaml: This is not a chart profile")]);
  });
});
