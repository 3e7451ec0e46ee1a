import { sha256 } from "@noble/hashes/sha2.js";
import { byteStringOf, bytesOf, decodeUtf8, encodeUtf8 } from "../../template/bytes.ts";
import { type CallContext, define, type FunctionTable, lazyLibrary } from "../../template/function.ts";
import { decodeBase64 } from "../encodings.ts";
import { randomByteString } from "../random.ts";

const bcryptLibrary = lazyLibrary(() => import("bcryptjs"));
const aesLibrary = lazyLibrary(() => import("@noble/ciphers/aes.js"));
const derivation = lazyLibrary(() => Promise.all([import("@noble/hashes/scrypt.js"), import("@noble/hashes/hmac.js")]));

/** These hashes are slow on purpose, so one render may ask for about a hundred. */
const STEPS_PER_HASH = 200_000;

function bcrypt(password: string, context: CallContext): string {
  if (password.length > 72) return "failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes";
  const text = decodeUtf8(password);
  if (encodeUtf8(text) !== password) throw new Error("the built-in renderer can only hash a password that is UTF-8");
  context.spend(STEPS_PER_HASH);
  return context.memoize(`bcrypt ${password}`, () => {
    const { hashSync, encodeBase64 } = bcryptLibrary();
    return hashSync(text, `$2a$10$${encodeBase64(bytesOf(randomByteString(16)), 16)}`);
  });
}

// The shapes and alphabets of the Master Password algorithm, which `derivePassword` follows.

const LONG_SYLLABLES = [
  "CvcvCvcvCvcv",
  "CvccCvcvCvcv",
  "CvcvCvccCvcv",
  "CvcvCvcvCvcc",
  "CvccCvccCvcv",
  "CvcvCvccCvcc",
  "CvccCvcvCvcc",
];
const SHAPES = new Map([
  ["maximum", [`ano${"x".repeat(17)}`, `a${"x".repeat(17)}no`]],
  ["long", LONG_SYLLABLES.flatMap((shape) => [4, 8, 12].map((at) => `${shape.slice(0, at)}no${shape.slice(at)}`))],
  ["medium", ["CvcnoCvc", "CvcCvcno"]],
  ["short", ["Cvcn"]],
  ["basic", ["aaanaaan", "aannaaan", "aaannaaa"]],
  ["pin", ["nnnn"]],
]);
const CONSONANTS = "bcdfghjklmnpqrstvwxyz";
const LETTERS = `AEIOUaeiou${CONSONANTS.toUpperCase()}${CONSONANTS}`;
const ALPHABETS: Readonly<Record<string, string>> = {
  C: CONSONANTS.toUpperCase(),
  c: CONSONANTS,
  v: "aeiou",
  a: LETTERS,
  n: "0123456789",
  o: "@&%?,=[]_:-+*$#!'^~;()/.",
  x: `${LETTERS}0123456789!@#$%^&*()`,
};

const fourBytes = (value: number): string =>
  String.fromCharCode(...[24, 16, 8, 0].map((shift) => (value >>> shift) & 255));
const scoped = (name: string): string => `com.lyndir.masterpassword${fourBytes(name.length)}${name}`;

function derivePassword(
  counter: number,
  type: string,
  password: string,
  user: string,
  site: string,
  context: CallContext,
) {
  const shapes = SHAPES.get(type);
  if (!shapes) return `cannot find password template ${type}`;
  const [{ scrypt }, { hmac }] = derivation();
  context.spend(STEPS_PER_HASH * 3);
  const key = context.memoize(JSON.stringify([password, user]), () =>
    scrypt(bytesOf(password), bytesOf(scoped(user)), { N: 32768, r: 8, p: 2, dkLen: 64 }),
  );
  const seed = hmac(sha256, key, bytesOf(scoped(site) + fourBytes(counter)));
  const pick = (choices: ArrayLike<string>, at: number) => choices[(seed[at] ?? 0) % choices.length] ?? "";
  return Array.from(pick(shapes, 0), (kind, index) => pick(ALPHABETS[kind] ?? "", index + 1)).join("");
}

const BLOCK = 16;
const aesKey = (password: string): Uint8Array => bytesOf(password.slice(0, 32).padEnd(32, "\0"));

function encrypt(password: string, text: string): string {
  const vector = randomByteString(BLOCK);
  return btoa(vector + byteStringOf(aesLibrary().cbc(aesKey(password), bytesOf(vector)).encrypt(bytesOf(text))));
}

/** Sprig cuts as many bytes as the last one says, and checks no more than that. */
function decrypt(password: string, encoded: string): string {
  const bytes = bytesOf(decodeBase64(encoded));
  if (bytes.length <= BLOCK || bytes.length % BLOCK !== 0) throw new Error("crypto/cipher: input not full blocks");
  const cipher = aesLibrary().cbc(aesKey(password), bytes.slice(0, BLOCK), { disablePadding: true });
  const padded = byteStringOf(cipher.decrypt(bytes.slice(BLOCK)));
  const length = padded.length - padded.charCodeAt(padded.length - 1);
  if (length < 0) throw new Error("the password does not fit: slice bounds out of range");
  return padded.slice(0, length);
}

export const PASSWORD_FUNCTIONS: FunctionTable = {
  bcrypt: define(["string"], bcrypt),
  htpasswd: define(["string", "string"], (user, password, context) =>
    user.includes(":") ? `invalid username: ${user}` : `${user}:${bcrypt(password, context)}`,
  ),
  derivePassword: define(["uint32", "string", "string", "string", "string"], derivePassword),
  encryptAES: define(
    ["string", "string"],
    (password, text, context) =>
      text && context.memoize(JSON.stringify([password, text]), () => encrypt(password, text)),
  ),
  decryptAES: define(["string", "string"], (password, encoded) => encoded && decrypt(password, encoded)),
};
