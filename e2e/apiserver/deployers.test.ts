import { type ChildProcess, execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { object, POD_SPEC, rules, workload } from "../../core/test/objects.ts";
import { findingsOf, stamp } from "../../core/test/support.ts";
import { hasPrograms, program } from "../programs.ts";
import { hasApiServer, serverEnv } from "./server.ts";

const SELECTORS = rules("places: [object, pods, selectors], labels: { team: pay }");
const OWN_LABEL = rules("labels: { team: pay }");
const web = (annotations: string) =>
  workload("Deployment", "web").replace("  name: web", `  name: web\n  annotations: { ${annotations} }`);
const helmOf = (deployer: string) => program(deployer === "helm3" ? "helm3" : "helm");
const setting = (path: string, value: string) => rules(`jsonPatch: [{ op: add, path: /spec${path}, value: ${value} }]`);
const [ENV, PULL_SECRETS] = ["/template/spec/containers/0/env", "/template/spec/imagePullSecrets"];
const HOOK = "helm.sh/hook: 'pre-install,pre-upgrade'";

/** Each is deployed as it is, and then again with the rules applied. */
const UPGRADES: [title: string, manifests: string, rules: string][] = [
  ["a new selector", web(""), SELECTORS],
  ["a hook", web(HOOK), SELECTORS],
  ["a hook that is deleted after it ran", web(`${HOOK}, helm.sh/hook-delete-policy: hook-succeeded`), SELECTORS],
  ["a hook that is not deleted", web(`${HOOK}, helm.sh/hook-delete-policy: hook-failed`), OWN_LABEL],
  ["an install hook", web("helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-failed"), SELECTORS],
  ["Flux's force", web("kustomize.toolkit.fluxcd.io/force: enabled"), SELECTORS],
  ["a null in a selector", web("").replaceAll(/( +)app: web/g, "$&\n$1track:"), OWN_LABEL],
  [
    "null labels in a Job",
    object(
      "batch/v1 Job run",
      `spec: { template: { metadata: { labels: null }, spec: { restartPolicy: Never, ${POD_SPEC} } } }`,
    ),
    OWN_LABEL,
  ],
  [
    "a large object that asks Argo CD for server-side apply",
    object(
      "v1 ConfigMap big",
      "data: { a: b }",
      "annotations: { argocd.argoproj.io/sync-options: ServerSideApply=true }",
    ),
    rules(`patch: { data: { a: ${"x".repeat(270_000)} } }`),
  ],
  ["a misspelt field", web(""), rules("patch: { spec: { replica: 2 } }")],
  ["a variable given twice", web(""), setting(ENV, "[{ name: A }, { name: A }]")],
  [
    "a variable given again, from a field",
    stamp(web(""), setting(ENV, "[{ name: A, value: a }]")).output,
    setting(`${ENV}/-`, "{ name: A, valueFrom: { fieldRef: { fieldPath: metadata.name } } }"),
  ],
  ["a pull secret with no name", stamp(web(""), setting(PULL_SECRETS, "[{ name: '' }]")).output, OWN_LABEL],
  ["Recreate after the default strategy", web(""), setting("/strategy", "{ type: Recreate }")],
];

describe.skipIf(!hasApiServer() || !hasPrograms("helm", "helm3", "kube-controller-manager"))("real deployers", () => {
  const folder = mkdtempSync(join(tmpdir(), "kubestamp-deployers-"));
  let env: NodeJS.ProcessEnv;
  let namespaces = 0;

  beforeAll(() => {
    env = { ...serverEnv(), HOME: folder };
  });

  afterAll(() => rmSync(folder, { recursive: true }));

  async function call(command: string, args: string[], input = ""): Promise<string> {
    const running = promisify(execFile)(command, args, { env, maxBuffer: 2 ** 26 });
    running.child.stdin?.end(input);
    return (await running).stdout;
  }

  async function newNamespace(): Promise<string> {
    const name = `test-${++namespaces}`;
    await call("kubectl", ["create", "namespace", name]);
    return name;
  }

  /** Gives the tool's error, or nothing. */
  async function deploy(deployer: string, namespace: string, manifests: string): Promise<string> {
    const chart = join(folder, namespace);
    mkdirSync(join(chart, "templates"), { recursive: true });
    writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    writeFileSync(join(chart, "templates/all.yaml"), manifests);
    const flags = deployer === "kubectl-server-side" ? ["--server-side"] : [];
    const running = deployer.startsWith("helm")
      ? call(helmOf(deployer), ["upgrade", "--install", "shop", chart, "-n", namespace, "--timeout=20s"])
      : call("kubectl", ["apply", "-n", namespace, "-f", "-", ...flags], manifests);
    return running.then(
      () => "",
      (error) => error.stderr,
    );
  }

  const liveState = (namespace: string) =>
    call("kubectl", ["get", "deploy,sts,job,cm", "-n", namespace, "-o", "yaml", "--show-managed-fields"]);

  describe.each([
    ["kubectl", "kubectl"],
    ["kubectl-server-side", "kubectl-server-side"],
    ["helm3", "helm3"],
    ["helm4", "helm4"],
    ["helm3", "helm4"],
  ] as const)("installed by %s, upgraded by %s", (installer, deployer) => {
    it.concurrent("a label that was set by hand", async () => {
      const namespace = await newNamespace();
      const manifests = object("v1 ConfigMap flags", "data: { a: b }");
      await deploy(installer, namespace, manifests);
      await call("kubectl", ["label", "configmap/flags", "-n", namespace, "team=ops"]);
      const result = stamp(manifests, OWN_LABEL, {
        deployer,
        namespace,
        release: "shop",
        against: await liveState(namespace),
      });
      const refusal = await deploy(deployer, namespace, result.output);
      expect(findingsOf(result, "ownership"), refusal).toHaveLength(refusal.includes("conflict") ? 1 : 0);
    });

    it.concurrent.each(UPGRADES)("%s", async (_, manifests, ruleFile) => {
      const namespace = await newNamespace();
      expect(await deploy(installer, namespace, manifests)).toBe("");
      const live = await liveState(namespace);
      const refusal = await deploy(deployer, namespace, stamp(manifests, ruleFile).output);

      // Only the live objects tell that another tool installed the release.
      for (const against of installer === deployer ? [undefined, live] : [live]) {
        const { findings } = stamp(manifests, ruleFile, { deployer, namespace, release: "shop", against });
        const errors = findings.filter(({ severity }) => severity === "error").map(({ message }) => message);
        expect(errors.length > 0, `${refusal.slice(0, 500)}\n${errors}`).toBe(refusal !== "");
      }
    });
  });

  it.each(["helm3", "helm4"] as const)("%s takes an object over after the printed commands", async (deployer) => {
    const namespace = await newNamespace();
    const manifests = object("v1 ConfigMap flags", "data: { a: b }");
    await deploy("kubectl", namespace, manifests);
    const warnings = async () =>
      findingsOf(
        stamp(manifests, "", { deployer, namespace, release: "shop", against: await liveState(namespace) }),
        "ownership",
      );

    expect(await deploy(deployer, namespace, manifests)).toContain("invalid ownership metadata");
    const [{ commands = [] }] = await warnings();
    for (const command of commands) await call("sh", ["-c", command]);
    expect(await warnings()).toEqual([]);
    expect(await deploy(deployer, namespace, manifests)).toBe("");
  });

  it.each(["helm3", "helm4"] as const)("%s overwrites managed-by", async (deployer) => {
    const namespace = await newNamespace();
    const { output, findings } = stamp(
      object("v1 ConfigMap flags"),
      rules("labels: { app.kubernetes.io/managed-by: us }"),
      { deployer },
    );
    expect(findings).toMatchObject([{ check: "ineffective" }]);
    await deploy(deployer, namespace, output);
    expect(await liveState(namespace)).toContain("app.kubernetes.io/managed-by: Helm");
  });

  it.each(["helm3", "helm4"] as const)(
    "%s leaves an object with an unknown resource policy behind",
    async (deployer) => {
      const namespace = await newNamespace();
      const { output, findings } = stamp(
        object("v1 ConfigMap flags"),
        rules("annotations: { helm.sh/resource-policy: delete }"),
      );
      expect(findings).toMatchObject([{ message: expect.stringContaining("`helm uninstall` leaves it behind") }]);
      expect(await deploy(deployer, namespace, output)).toBe("");
      await call(helmOf(deployer), ["uninstall", "shop", "-n", namespace]);
      expect(await liveState(namespace)).toContain("name: flags");

      const upgraded = await newNamespace();
      expect(await deploy(deployer, upgraded, output)).toBe("");
      expect(await deploy(deployer, upgraded, object("v1 ConfigMap other"))).toBe("");
      expect(await liveState(upgraded)).not.toContain("name: flags");
    },
  );

  describe("with controllers", () => {
    let controllers: ChildProcess;

    beforeAll(() => {
      const names = "deployment,replicaset,statefulset,garbagecollector";
      const flags = [
        `--kubeconfig=${env.KUBECONFIG}`,
        "--secure-port=0",
        "--leader-elect=false",
        // They first work through what other tests have left on the server.
        "--kube-api-qps=500",
        "--kube-api-burst=500",
        `--controllers=${names}`,
      ];
      controllers = spawn(program("kube-controller-manager"), flags, { env, stdio: "ignore" });
    });

    afterAll(() => {
      controllers.kill("SIGKILL");
    });

    it.each([
      ["Deployment", "replicasets"],
      ["StatefulSet", "pods"],
    ])("a new %s adopts the %s that the printed commands leave", async (kind, dependents) => {
      const namespace = await newNamespace();
      const manifests = workload(kind, "web");
      const get = async (resource: string) =>
        JSON.parse(await call("kubectl", ["get", resource, "-n", namespace, "-o", "json"])).items;
      const waiting = { timeout: 60_000, interval: 500 };
      await deploy("helm4", namespace, manifests);
      await expect.poll(() => get("pods"), waiting).toHaveLength(1);
      const [[pod], [dependent]] = [await get("pods"), await get(dependents)];

      const result = stamp(manifests, SELECTORS, { deployer: "helm4", namespace });
      for (const command of findingsOf(result, "immutable")[0].commands ?? []) await call("sh", ["-c", command]);
      expect(await deploy("helm4", namespace, result.output)).toBe("");

      const [{ metadata: owner }] = await get(kind);
      const ownerOf = async () =>
        (await get(dependents)).find(({ metadata }) => metadata.uid === dependent.metadata.uid)?.metadata
          .ownerReferences?.[0].uid;
      await expect.poll(ownerOf, waiting).toBe(owner.uid);
      expect((await get("pods")).map(({ metadata }) => metadata.uid)).toContain(pod.metadata.uid);
    });
  });
});
