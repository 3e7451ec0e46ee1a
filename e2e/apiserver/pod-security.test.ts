import { describe, expect, it } from "vitest";
import { setAt } from "#core/value/update.ts";
import { stamp } from "../../core/test/support.ts";
import { hasApiServer, withServer } from "./server.ts";

const CONTAINER = {
  name: "main",
  image: "example.org/main",
  securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
};
/** It passes the strictest level. */
const SPEC = {
  securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
  containers: [CONTAINER],
};

const POD = "spec.securityContext";
const MAIN = "spec.containers.0";
const OWN = `${MAIN}.securityContext`;
const APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/main";
const each = (path, ...values) => values.map((value) => ({ [path]: value }));
const sysctl = (name) => [{ name, value: "1" }];
const volume = (source) => [{ name: "data", ...source }];

/** Each is a set of edits to the pod, by dotted path. */
const VARIANTS = [
  {},
  ...["hostNetwork", "hostPID", "hostIPC"].flatMap((field) => each(`spec.${field}`, true, false)),
  ...each(`${MAIN}.ports`, [{ containerPort: 80, hostPort: 80 }], [{ containerPort: 80, hostPort: 0 }]),
  ...each(OWN, {}, { privileged: true }, { ...CONTAINER.securityContext, privileged: false }),
  ...each(`${OWN}.allowPrivilegeEscalation`, true, null),
  ...each(`${OWN}.capabilities`, {}, { drop: ["all"] }),
  ...each(`${OWN}.capabilities.add`, ["NET_BIND_SERVICE"], ["CHOWN"], ["NET_RAW"], ["CAP_CHOWN"]),
  ...each("spec.initContainers", [{ name: "init", image: "example.org/init" }], [{ ...CONTAINER, name: "init" }]),
  ...each(
    "spec.volumes",
    ...[{}, { hostPath: { path: "/a" } }, { nfs: { server: "a", path: "/a" } }, { csi: { driver: "a" } }].map(volume),
  ),
  ...each(
    `${POD}.sysctls`,
    ...["kernel.shm_rmid_forced", "kernel.msgmax", "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_rmem"].map(sysctl),
  ),
  ...[POD, OWN].flatMap((context) => [
    ...each(`${context}.runAsNonRoot`, false, null),
    ...each(`${context}.runAsUser`, 0, 1000),
    ...each(`${context}.seccompProfile`, null, { type: "Unconfined" }, { type: "Localhost", localhostProfile: "a" }),
    ...each(`${context}.appArmorProfile`, { type: "Unconfined" }, { type: "RuntimeDefault" }),
    ...each(
      `${context}.seLinuxOptions`,
      { type: "spc_t" },
      { type: "container_engine_t" },
      { user: "a" },
      { level: "s0" },
    ),
  ]),
  { [`${POD}.runAsNonRoot`]: null, [`${OWN}.runAsNonRoot`]: true },
  { [`${POD}.runAsNonRoot`]: false, [`${OWN}.runAsNonRoot`]: true },
  { "spec.hostUsers": false, [`${OWN}.procMount`]: "Unmasked" },
  { "spec.hostUsers": false, [`${POD}.runAsUser`]: 0 },
  { "spec.os": { name: "windows" }, [`${POD}.seccompProfile`]: null, [OWN]: {} },
  { "spec.hostNetwork": true, [`${POD}.windowsOptions`]: { hostProcess: true } },
  ...each("metadata.annotations", { [APP_ARMOR]: "unconfined" }, { [APP_ARMOR]: "localhost/a" }),
  ...each(`${MAIN}.livenessProbe`, { httpGet: { port: 80, host: "example.org" } }, { httpGet: { port: 80 } }),
  ...each(`${MAIN}.lifecycle`, { preStop: { httpGet: { port: 80, host: "example.org" } } }),
];

const NAMESPACES = ["baseline", "restricted"].flatMap((level) =>
  ["latest", "v1.20", "v1.24", "v1.30"].map((version) => ({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: {
      name: `${level}-${version.replace(".", "-")}`,
      labels: { "pod-security.kubernetes.io/enforce": level, "pod-security.kubernetes.io/enforce-version": version },
    },
  })),
);

const PODS = NAMESPACES.flatMap(({ metadata: { name: namespace } }) =>
  VARIANTS.map((edits, index) =>
    Object.entries(edits).reduce(
      (pod, [path, value]) =>
        setAt(
          pod,
          path.split(".").map((step) => (step === "0" ? 0 : step)),
          value,
        ),
      { apiVersion: "v1", kind: "Pod", metadata: { name: `${namespace}-pod-${index}`, namespace }, spec: SPEC },
    ),
  ),
);

describe.skipIf(!hasApiServer())("Pod Security", () => {
  it("refuses the same pods as the API server", { timeout: 300_000 }, async () => {
    const manifests = [...NAMESPACES, ...PODS].map((object) => `---\n${JSON.stringify(object)}\n`).join("");
    const output = await withServer(["sh", "-c", "kubectl create --validate=false -f - 2>&1 || true"], manifests);
    const created = [...output.matchAll(/^pod\/\S+ created$/gm)];
    const refused = [...output.matchAll(/pods "(\S+)" is forbidden: violates PodSecurity/g)].map(([, name]) => name);
    expect(created.length + refused.length, output.match(/^.*invalid.*$/m)?.[0]).toBe(PODS.length);
    console.log(`Pod Security: the server admitted ${created.length} pods and refused ${refused.length}.`);

    const { findings } = stamp(manifests, "", { firstInstall: true });
    const errors = findings.filter(({ severity }) => severity === "error");
    expect(errors.map(({ check, object }) => `${check} ${object?.name}`)).toEqual(
      refused.map((name) => `pod-security ${name}`),
    );
  });
});
