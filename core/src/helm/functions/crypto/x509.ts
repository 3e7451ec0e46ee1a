import { sha256 } from "@noble/hashes/sha2.js";
import { byteStringOf, bytesOf, isAscii } from "../../template/bytes.ts";
import { randomBelow } from "../random.ts";
import {
  bits,
  childrenOf,
  contentOf,
  element,
  integer,
  objectId,
  octets,
  present,
  readPem,
  sequence,
  TAG,
  toPem,
} from "./der.ts";
import type { PrivateKey, Signer } from "./keys.ts";

export { generateDsaKey, generateEcKey, generateEd25519Key, readPkcs8, readPrivateKey } from "./keys.ts";

export interface CertificateRequest {
  readonly commonName: string;
  readonly days: number;
  readonly isAuthority?: boolean;
  readonly addresses?: readonly (readonly number[])[];
  readonly dnsNames?: readonly string[];
}

/** What signing needs to know of an authority's certificate. */
interface Issuer {
  readonly subject: string;
  readonly publicKey: string;
  readonly keyId: string | undefined;
}

const EXTENSIONS = {
  keyId: objectId("2.5.29.14"),
  keyUsage: objectId("2.5.29.15"),
  otherNames: objectId("2.5.29.17"),
  constraints: objectId("2.5.29.19"),
  issuerKeyId: objectId("2.5.29.35"),
  purposes: objectId("2.5.29.37"),
};
const SERVER_AND_CLIENT = sequence(objectId("1.3.6.1.5.5.7.3.1"), objectId("1.3.6.1.5.5.7.3.2"));
/** Signing and enciphering keys, and for an authority also signing certificates. */
const [LEAF_USAGE, AUTHORITY_USAGE] = ["\x05\xa0", "\x02\xa4"];
const TRUE = element(TAG.boolean, "\xff");

export function readCertificate(text: string): Issuer {
  const pem = readPem(text);
  if (!pem) throw new Error("unable to decode certificate");
  const fields = childrenOf(childrenOf(pem.bytes)[0]?.whole).filter(({ tag }) => tag !== TAG.explicit);
  const [, , , , subject, keyInfo] = fields;
  const extensions = fields.find(({ tag }) => tag === TAG.explicit + 3);
  const keyId = (extensions ? childrenOf(extensions.content) : [])
    .map(({ whole }) => childrenOf(whole))
    .find(([id]) => id?.whole === EXTENSIONS.keyId);
  return {
    subject: present(subject).whole,
    publicKey: present(childrenOf(keyInfo?.whole)[1]).content.slice(1),
    keyId: keyId && contentOf(keyId.at(-1)?.content),
  };
}

function signerOf(key: PrivateKey): Signer {
  if (!key.signer) throw new Error("error creating certificate: x509: DSA keys are not supported");
  return key.signer;
}

function moment(milliseconds: number): string {
  const date = new Date(milliseconds);
  const digits = `${date.toISOString().replace(/\D/g, "").slice(0, 14)}Z`;
  const isShort = date.getUTCFullYear() >= 1950 && date.getUTCFullYear() < 2050;
  return isShort ? element(TAG.utcTime, digits.slice(2)) : element(TAG.generalizedTime, digits);
}

function nameOf(commonName: string): string {
  const text = element(/^[A-Za-z\d '()+,./:=?-]*$/.test(commonName) ? TAG.printable : TAG.utf8, commonName);
  return sequence(commonName && element(TAG.set, sequence(objectId("2.5.4.3"), text)));
}

function extensionsOf(request: CertificateRequest, publicKey: string, issuerKeyId: string | undefined): string {
  const { isAuthority, commonName, dnsNames = [], addresses = [] } = request;
  const foreign = dnsNames.find((name) => !isAscii(name));
  if (foreign) throw new Error(`error creating certificate: x509: "${foreign}" cannot be encoded as an IA5String`);
  const names = [
    ...dnsNames.map((name) => element(TAG.implicit + 2, name)),
    ...addresses.map((bytes) => element(TAG.implicit + 7, String.fromCharCode(...bytes))),
  ];
  const extension = (id: string, value: string, isCritical = false) =>
    sequence(id, isCritical ? TRUE : "", octets(value));
  return sequence(
    extension(EXTENSIONS.keyUsage, element(TAG.bits, isAuthority ? AUTHORITY_USAGE : LEAF_USAGE), true),
    extension(EXTENSIONS.purposes, SERVER_AND_CLIENT),
    extension(EXTENSIONS.constraints, sequence(isAuthority ? TRUE : ""), true),
    isAuthority ? extension(EXTENSIONS.keyId, octets(byteStringOf(sha256(bytesOf(publicKey))).slice(0, 20))) : "",
    issuerKeyId ? extension(EXTENSIONS.issuerKeyId, sequence(element(TAG.implicit, issuerKeyId))) : "",
    names.length > 0 ? extension(EXTENSIONS.otherNames, sequence(...names), commonName === "") : "",
  );
}

/** A certificate in PEM. Without an authority, it signs itself. */
export function createCertificate(
  request: CertificateRequest,
  key: PrivateKey,
  authority?: { readonly certificate: string; readonly key: PrivateKey },
): string {
  const { keyAlgorithm, publicKey } = signerOf(key);
  const signer = signerOf(authority?.key ?? key);
  const subject = nameOf(request.commonName);
  const issuer = authority ? readCertificate(authority.certificate) : { subject, publicKey, keyId: undefined };
  if (issuer.publicKey !== signer.publicKey) {
    throw new Error("error creating certificate: x509: provided PrivateKey doesn't match parent's PublicKey");
  }
  // Go counts the lifetime in 64 bits of nanoseconds, which overflow after 292 years.
  const lifetime = Number(BigInt.asIntN(64, BigInt(request.days) * 86_400_000_000_000n) / 1_000_000n);
  const now = Date.now();
  const body = sequence(
    element(TAG.explicit, integer(2n)),
    integer(randomBelow(2n ** 128n)),
    signer.signatureAlgorithm,
    issuer.subject,
    sequence(moment(now), moment(now + lifetime)),
    subject,
    sequence(keyAlgorithm, bits(publicKey)),
    element(TAG.explicit + 3, extensionsOf(request, publicKey, issuer.subject === subject ? undefined : issuer.keyId)),
  );
  return toPem("CERTIFICATE", sequence(body, signer.signatureAlgorithm, bits(signer.sign(body))));
}
