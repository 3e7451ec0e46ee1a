import { isDnsName, labelKeyProblem, labelValueProblem } from "../metadata/syntax.ts";
import { isSchedule, isTimeZone } from "./schedule.ts";

export interface Format {
  /** Completes "It has to be …". */
  readonly description: string;
  accepts(value: string | number): boolean;
}

const format = (description: string, accepts: (text: string, value: string | number) => boolean): Format => ({
  description,
  accepts: (value) => accepts(String(value), value),
});

const range = (least: number, most: number, description = `from ${least} to ${most}`): Format =>
  format(description, (_, value) => Number(value) >= least && Number(value) <= most);

/** Most names are this, and one test settles them. */
const ONE_LABEL = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/;
const LETTERS = "lower-case letters, digits and `-`";
const isName = (text: string, most = 253): boolean => text.length <= most && (ONE_LABEL.test(text) || isDnsName(text));
const isLabel = (text: string, most = 63): boolean => isName(text, most) && !text.includes(".");
const isPortName = (text: string): boolean => isLabel(text, 15) && /[a-z]/.test(text) && !text.includes("--");
const dnsName = (most: number): Format =>
  format(`a DNS name: up to ${most} ${LETTERS}, with dots between its parts`, (text) => isName(text, most));

const POD_FIELD =
  /^(metadata\.(name|namespace|uid|(labels|annotations)(\['.+'])?)|spec\.(nodeName|host|serviceAccountName)|status\.(host|pod)IPs?)$/;

/** An IPv4 address may have leading zeros. Of an IPv6 address, only the characters are checked. */
const isIp = (text: string): boolean =>
  /^((0*(25[0-5]|2[0-4]\d|1?\d?\d))(\.(?!$)|$)){4}$|^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(text);

function isCidr(text: string): boolean {
  const [, address = "", bits] = /^(.*)\/(\d+)$/.exec(text.trim()) ?? [];
  return isIp(address) && Number(bits) <= (address.includes(":") ? 128 : 32);
}

const matching = (description: string, pattern: RegExp): Format => format(description, (text) => pattern.test(text));

/** What the server asks of a value beyond its type, by the names that corrections.json uses. */
const FORMATS: Readonly<Record<string, Format>> = {
  "dns-label": format(`up to 63 ${LETTERS}, with no \`-\` at either end`, (text) => isLabel(text)),
  "service-name": format(
    `up to 63 ${LETTERS}, and start with a letter`,
    (text) => isLabel(text) && /^[a-z]/.test(text),
  ),
  "dns-name": dnsName(253),
  "job-name": dnsName(63),
  "cron-job-name": dnsName(52),
  "name-prefix": format(dnsName(253).description, (text) => isName(text.replace(/.-$/, "a"))),
  "path-segment": format("a name with no `/` and no `%`", (text) => !/[/%]|^\.\.?$/.test(text)),
  host: format("a DNS name in lower case, which may start with `*.`", (text) => isName(text.replace(/^\*\./, ""))),
  port: format("a port's number up to 65535, with no quotes, or its name where the field takes one", (text, value) =>
    typeof value === "number" ? value >= 0 && value <= 65535 : isPortName(text),
  ),
  "port-name": format(`up to 15 ${LETTERS}, with at least one letter`, isPortName),
  count: format("zero or more", (text) => !/^-.*[1-9]/.test(text)),
  amount: format("a whole number that is not negative and has no quotes, or a percentage", (text, value) =>
    typeof value === "number" ? value >= 0 : /^\d+%$/.test(text),
  ),
  share: format("a whole number that is not negative and has no quotes, or a percentage up to 100%", (text, value) =>
    typeof value === "number" ? value >= 0 : /^0*(100|\d?\d)%$/.test(text),
  ),
  positive: format("more than zero", (_, value) => Number(value) > 0),
  "file-mode": range(0, 0o777, "from 0 to 0777, which is 511 in decimal"),
  "data-key": matching("up to 253 letters, digits, `-`, `_` and `.`", /^(?!\.\.|\.$)[\w.-]{1,253}$/),
  "label-key": format("a label's key", (text) => !labelKeyProblem(text)),
  "relative-path": format("a relative path with no `..`", (text) => !/^\/|(^|\/)\.\.(\/|$)/.test(text)),
  variable: matching("printable ASCII with no `=`", /^[ -<>-~]+$/),
  "pod-field": matching("a field that a pod can be told, such as `metadata.name`", POD_FIELD),
  "pod-resource": matching(
    "such as `limits.cpu` or `requests.memory`",
    /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$/,
  ),
  "label-value": format("a label's value", (text) => !labelValueProblem(text)),
  "absolute-path": matching("a path that starts with `/`", /^\//),
  "header-name": matching("letters, digits and `-`", /^[a-z\d-]+$/i),
  "external-name": format("a DNS name in lower case", (text) => isName(text.replace(/\.$/, ""))),
  "qualified-name": format("a DNS name of three parts or more", (text) => isName(text) && /\..*\./.test(text)),
  "https-url": matching("a URL that starts with `https://`", /^https:\/\//i),
  ip: format("an IP address", isIp),
  "cluster-ip": format("an IP address, or `None`", (text) => text === "None" || isIp(text)),
  cidr: format("a range of IP addresses such as `10.0.0.0/8`", isCidr),
  schedule: format("five fields as in cron, with Sunday as 0 and no time zone, or such as `@daily`", isSchedule),
  "time-zone": format("a time zone's name, such as `Europe/Berlin` or `Etc/UTC`", isTimeZone),
};

/** A name in `FORMATS`, or a range such as `1..100`. */
export function formatOf(name: string): Format {
  const known = FORMATS[name];
  if (known) return known;
  const [, least, most] = /^(\d+)\.\.(\d+)$/.exec(name) ?? [];
  if (!most) throw new Error(`There is no format ${name}.`);
  return range(Number(least), Number(most));
}

/** By `kindId`: the format of `metadata.name`, where it is not a DNS name. */
export const NAME_FORMATS: ReadonlyMap<string, string> = new Map([
  ["Service.core", "service-name"],
  ["Namespace.core", "dns-label"],
  ["StatefulSet.apps", "dns-label"],
  ["CronJob.batch", "cron-job-name"],
  ...[
    ...["Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"].map((kind) => `${kind}.rbac.authorization.k8s.io`),
    "APIService.apiregistration.k8s.io",
    "CertificateSigningRequest.certificates.k8s.io",
    "CSIDriver.storage.k8s.io",
    "Event.core",
    "IPAddress.networking.k8s.io",
    "PodDisruptionBudget.policy",
  ].map((id) => [id, "path-segment"] as const),
]);
