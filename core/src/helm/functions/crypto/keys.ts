import { invert, pow } from "@noble/curves/abstract/modular.js";
import { ed25519 } from "@noble/curves/ed25519.js";
import { p256, p384, p521 } from "@noble/curves/nist.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { byteStringOf, bytesOf } from "../../template/bytes.ts";
import { randomBelow, randomByteString } from "../random.ts";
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
  toBigInt,
  toBytes,
  toPem,
} from "./der.ts";

export interface PrivateKey {
  readonly pem: string;
  /** What certificates need of a key. DSA keys have none of it: Go no longer signs with them. */
  readonly signer?: Signer;
}

export interface Signer {
  readonly keyAlgorithm: string;
  readonly publicKey: string;
  readonly signatureAlgorithm: string;
  sign(message: string): string;
}

const NULL = element(TAG.null);
const RSA = objectId("1.2.840.113549.1.1.1");
const EC = objectId("1.2.840.10045.2.1");
const ED25519 = objectId("1.3.101.112");
const SHA256 = sequence(objectId("2.16.840.1.101.3.4.2.1"), NULL);

const P256 = objectId("1.2.840.10045.3.1.7");
const CURVES = new Map([
  [P256, { curve: p256, signature: "1.2.840.10045.4.3.2" }],
  [objectId("1.3.132.0.34"), { curve: p384, signature: "1.2.840.10045.4.3.3" }],
  [objectId("1.3.132.0.35"), { curve: p521, signature: "1.2.840.10045.4.3.4" }],
]);

function rsaKey(encoded: string): PrivateKey {
  const numbers = childrenOf(encoded).map(({ content }) => toBigInt(content));
  const [, modulus = 0n, exponent = 0n, secret = 0n, p = 0n, q] = numbers;
  if (p * present(q) !== modulus) throw new Error("x509: the RSA key is invalid");
  const length = toBytes(modulus).length;
  const sign = (message: string) => {
    const digest = sequence(SHA256, octets(byteStringOf(sha256(bytesOf(message)))));
    const padded = toBigInt(`\x01${`\0${digest}`.padStart(length - 2, "\xff")}`);
    // Two powers of half the size take a quarter of the time.
    const [byP = 0n, byQ = 0n] = [p, modulus / p].map((prime) => pow(padded % prime, secret % (prime - 1n), prime));
    return toBytes(byQ + (modulus / p) * (((((byP - byQ) % p) + p) * invert((modulus / p) % p, p)) % p), length);
  };
  const signer = {
    keyAlgorithm: sequence(RSA, NULL),
    publicKey: sequence(integer(modulus), integer(exponent)),
    signatureAlgorithm: sequence(objectId("1.2.840.113549.1.1.11"), NULL),
    sign,
  };
  return { pem: toPem("RSA PRIVATE KEY", encoded), signer };
}

function ecKey(secret: string, curveId: string): PrivateKey {
  const known = CURVES.get(curveId);
  if (!known) throw new Error("x509: unknown elliptic curve");
  const { curve, signature } = known;
  const key = bytesOf(toBytes(toBigInt(secret), curve.lengths.secretKey));
  const publicKey = byteStringOf(curve.getPublicKey(key, false));
  const fields = [element(TAG.explicit, curveId), element(TAG.explicit + 1, bits(publicKey))];
  const signer = {
    keyAlgorithm: sequence(EC, curveId),
    publicKey,
    signatureAlgorithm: sequence(objectId(signature)),
    sign: (message: string) => byteStringOf(curve.sign(bytesOf(message), key, { format: "der" })),
  };
  return { pem: toPem("EC PRIVATE KEY", sequence(integer(1n), octets(byteStringOf(key)), ...fields)), signer };
}

function ed25519Key(seed: string): PrivateKey {
  const algorithm = sequence(ED25519);
  const signer = {
    keyAlgorithm: algorithm,
    publicKey: byteStringOf(ed25519.getPublicKey(bytesOf(seed))),
    signatureAlgorithm: algorithm,
    sign: (message: string) => byteStringOf(ed25519.sign(bytesOf(message), bytesOf(seed))),
  };
  return { pem: toPem("PRIVATE KEY", sequence(integer(0n), algorithm, octets(octets(seed)))), signer };
}

function readEcKey(encoded: string, curveId?: string): PrivateKey {
  const [, secret, ...fields] = childrenOf(encoded);
  return ecKey(present(secret).content, curveId ?? present(fields.find(({ tag }) => tag === TAG.explicit)).content);
}

export function readPkcs8(encoded: string): PrivateKey {
  const [, algorithm, key] = childrenOf(encoded);
  const [type, parameters] = childrenOf(algorithm?.whole);
  const { content } = present(key);
  if (type?.whole === RSA) return rsaKey(content);
  if (type?.whole === EC) return readEcKey(content, parameters?.whole);
  if (type?.whole === ED25519) return ed25519Key(contentOf(content));
  throw new Error("x509: PKCS#8 wrapping contained private key with unknown algorithm");
}

export function readPrivateKey(text: string): PrivateKey {
  const { label, bytes = "" } = readPem(text) ?? {};
  if (label === "PRIVATE KEY") return readPkcs8(bytes);
  if (label === "RSA PRIVATE KEY") return rsaKey(bytes);
  if (label === "EC PRIVATE KEY") return readEcKey(bytes);
  if (label === "DSA PRIVATE KEY") return { pem: toPem(label, bytes) };
  throw new Error(
    `parsing private key: ${label ? `no private key data in PEM block of type ${label}` : "no PEM data in input"}`,
  );
}

export const generateEcKey = (): PrivateKey => ecKey(byteStringOf(p256.utils.randomSecretKey()), P256);
export const generateEd25519Key = (): PrivateKey => ed25519Key(randomByteString(32));

const SMALL_ODD_NUMBERS = Array.from({ length: 5000 }, (_, index) => BigInt(2 * index + 3));

/** A random prime of a given size that is one more than a multiple of `step`. Fermat's test is enough for random numbers. */
function randomPrime(size: bigint, step: bigint): bigint {
  for (;;) {
    const candidate = (((3n << (size - 2n)) + randomBelow(1n << (size - 2n))) / step) * step + 1n;
    if (SMALL_ODD_NUMBERS.some((divisor) => candidate % divisor === 0n)) continue;
    if ([2n, 3n, 5n, 7n].every((base) => pow(base, candidate - 1n, candidate) === 1n)) return candidate;
  }
}

/** No platform and no small library makes DSA keys any more. */
export function generateDsaKey(): PrivateKey {
  const q = randomPrime(256n, 2n);
  const p = randomPrime(2048n, 2n * q);
  const generator = pow(2n, (p - 1n) / q, p);
  const secret = 1n + randomBelow(q - 1n);
  return {
    pem: toPem("DSA PRIVATE KEY", sequence(...[0n, p, q, generator, pow(generator, secret, p), secret].map(integer))),
  };
}
