import { byteStringOf } from "../../template/bytes.ts";
import { type CallContext, define, type FunctionTable, LibraryNeeded, lazyLibrary } from "../../template/function.ts";
import { type GoList, GoObject } from "../../template/value.ts";
import { decodeBase64 } from "../encodings.ts";
import { formatValue } from "../print.ts";
import { parseIpAddress } from "../url.ts";
import type { PrivateKey } from "./keys.ts";
import type { CertificateRequest } from "./x509.ts";

const x509 = lazyLibrary(() => import("./x509.ts"));

/** Keys are slow to make, so one render may ask for about a hundred small ones, or ten large ones. */
const STEPS = { certificate: 200_000, largeKey: 2_000_000, curveKey: 20_000 };

/** The part of Web Crypto that is used here. Node and browsers both have it. */
declare const crypto: {
  subtle: {
    generateKey(algorithm: object, extractable: boolean, usages: string[]): Promise<{ privateKey: object }>;
    exportKey(format: "pkcs8", key: object): Promise<ArrayBuffer>;
  };
};

const unusedRsaKeys = { 2048: [] as string[], 4096: [] as string[] };

/** The platform makes RSA keys far faster than we could, but not synchronously. So the render stops, and starts again. */
function takeRsaKey(modulusLength: 2048 | 4096): PrivateKey {
  const { readPkcs8 } = x509();
  const key = unusedRsaKeys[modulusLength].pop();
  if (key !== undefined) return readPkcs8(key);
  const generate = async () => {
    const algorithm = {
      name: "RSASSA-PKCS1-v1_5",
      modulusLength,
      publicExponent: Uint8Array.of(1, 0, 1),
      hash: "SHA-256",
    };
    const { privateKey } = await crypto.subtle.generateKey(algorithm, true, ["sign"]);
    unusedRsaKeys[modulusLength].push(byteStringOf(new Uint8Array(await crypto.subtle.exportKey("pkcs8", privateKey))));
  };
  // An authority is nearly always followed by a certificate that it signs.
  throw new LibraryNeeded(
    async () => void (await Promise.all(modulusLength === 2048 ? [generate(), generate()] : [generate()])),
  );
}

const KEY_TYPES = new Map<string, { steps: number; generate: () => PrivateKey }>([
  ["rsa", { steps: STEPS.largeKey, generate: () => takeRsaKey(4096) }],
  ["dsa", { steps: STEPS.largeKey * 3, generate: () => x509().generateDsaKey() }],
  ["ecdsa", { steps: STEPS.curveKey, generate: () => x509().generateEcKey() }],
  ["ed25519", { steps: STEPS.curveKey, generate: () => x509().generateEd25519Key() }],
]);

function certificateValue(certificate: string, key: string): GoObject {
  return new GoObject({
    goType: "sprig.certificate",
    fields: new Map(Object.entries({ Cert: certificate, Key: key })),
  });
}

function issue(request: CertificateRequest, context: CallContext, keyPem?: string, signedBy?: GoObject): GoObject {
  context.spend(STEPS.certificate);
  const [certificate = "", authorityKey = ""] = (signedBy?.fields.values() ?? []) as Iterable<string>;
  const key = context.memoize(`key ${keyPem}`, () =>
    keyPem === undefined ? takeRsaKey(2048) : x509().readPrivateKey(keyPem),
  );
  return context.memoize(JSON.stringify([request, keyPem, certificate]), () => {
    const authority = signedBy && { certificate, key: x509().readPrivateKey(authorityKey) };
    return certificateValue(x509().createCertificate(request, key, authority), key.pem);
  });
}

function leaf(commonName: string, ips: GoList, names: GoList, days: number): CertificateRequest {
  const addresses = ips.map((ip) => {
    const bytes = typeof ip === "string" ? parseIpAddress(ip) : undefined;
    if (!bytes)
      throw new Error(`error parsing ip: ${formatValue(ip)}${typeof ip === "string" ? "" : " is not a string"}`);
    const holdsIpv4 = bytes.length === 16 && bytes.slice(0, 12).every((byte, index) => byte === (index < 10 ? 0 : 255));
    return holdsIpv4 ? bytes.slice(12) : bytes;
  });
  const dnsNames = names.map((name) => {
    if (typeof name === "string") return name;
    throw new Error(`error processing alternate dns name: ${formatValue(name)} is not a string`);
  });
  return { commonName, days, addresses, dnsNames };
}

export const CERTIFICATE_FUNCTIONS: FunctionTable = {
  genPrivateKey: define(["string"], (name, context) => {
    const type = KEY_TYPES.get(name || "rsa");
    if (!type) return `Unknown type ${name}`;
    context.spend(type.steps);
    return context.memoize(`genPrivateKey ${name}`, type.generate).pem;
  }),
  genCA: define(["string", "int"], (commonName, days, context) =>
    issue({ commonName, days, isAuthority: true }, context),
  ),
  genCAWithKey: define(["string", "int", "string"], (commonName, days, key, context) =>
    issue({ commonName, days, isAuthority: true }, context, key),
  ),
  genSelfSignedCert: define(["string", "list", "list", "int"], (name, ips, names, days, context) =>
    issue(leaf(name, ips, names, days), context),
  ),
  genSelfSignedCertWithKey: define(
    ["string", "list", "list", "int", "string"],
    (name, ips, names, days, key, context) => issue(leaf(name, ips, names, days), context, key),
  ),
  genSignedCert: define(
    ["string", "list", "list", "int", "sprig.certificate"],
    (name, ips, names, days, authority, context) => issue(leaf(name, ips, names, days), context, undefined, authority),
  ),
  genSignedCertWithKey: define(
    ["string", "list", "list", "int", "sprig.certificate", "string"],
    (name, ips, names, days, authority, key, context) => issue(leaf(name, ips, names, days), context, key, authority),
  ),
  buildCustomCert: define(["string", "string"], (certificateBase64, keyBase64) => {
    const [certificate, key] = [decodeBase64(certificateBase64), decodeBase64(keyBase64)];
    x509().readCertificate(certificate);
    x509().readPrivateKey(key);
    return certificateValue(certificate, key);
  }),
};
