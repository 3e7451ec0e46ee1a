import { define, type FunctionTable } from "../template/function.ts";
import { type GoMap, kindOf } from "../template/value.ts";
import { hex, quote } from "./go-text.ts";

// Go's `net/url` keeps much that the standard `URL` class would change or refuse, such as `db:5432/x` and `/a/../b`.

/** What must be escaped in each part of a URL. */
const RESERVED = {
  user: /[^\w.~$&+,;=-]/g,
  host: /[^\w.~!$&'()*+,;=:[\]<>"-]/g,
  path: /[^\w.~$&+,/:;=@-]/g,
  fragment: /[^\w.~$&+,/:;=?@!()*-]/g,
};

const escapeUrlPart = (text: string, part: keyof typeof RESERVED): string =>
  text.replace(RESERVED[part], (byte) => `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`);

function unescapeUrlPart(text: string): string {
  return text.replace(/%(.{0,2})/gs, (all, digits: string) => {
    if (!/^[\da-f]{2}$/i.test(digits)) throw new Error(`invalid URL escape ${quote(all)}`);
    return String.fromCharCode(Number(`0x${digits}`));
  });
}

function cut(text: string, separator: string): [before: string, after?: string] {
  const at = text.indexOf(separator);
  return at === -1 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

/** The 16 bytes of an IPv6 address, or the 4 of an IPv4 address. */
export function parseIpAddress(text: string): number[] | undefined {
  if (!text.includes(":")) {
    const bytes = text.split(".").map((part) => (/^(?:0|[1-9]\d{0,2})$/.test(part) ? Number(part) : 256));
    return bytes.length === 4 && bytes.every((byte) => byte < 256) ? bytes : undefined;
  }
  const groupBytes = (group: string) => {
    if (/^[\da-f]{1,4}$/i.test(group)) return [Number(`0x${group}`) >> 8, Number(`0x${group}`) & 255];
    return (group.includes(".") && text.endsWith(`:${group}`) && parseIpAddress(group)) || [Number.NaN];
  };
  const [head = [], tail, extra] = text.split("::").map((half) => (half ? half.split(":").flatMap(groupBytes) : []));
  const gap = 16 - head.length - (tail?.length ?? 0);
  if (extra || (tail ? gap < 2 : gap !== 0)) return undefined;
  const bytes = [...head, ...Array<number>(gap).fill(0), ...(tail ?? [])];
  return bytes.some(Number.isNaN) ? undefined : bytes;
}

function parseHost(host: string, scheme: string): string {
  const [, address, afterAddress] = /^\[(.*)\](.*)$/s.exec(host) ?? [];
  const colon = /^https?$/.test(scheme) ? host.indexOf(":") : host.lastIndexOf(":");
  const port = afterAddress ?? (colon === -1 ? "" : host.slice(colon));
  if (host.lastIndexOf("[") > 0) throw new Error("invalid IP-literal");
  if (host.startsWith("[") && address === undefined) throw new Error("missing ']' in host");
  if (!/^(?::\d*)?$/.test(port)) throw new Error(`invalid port ${quote(port)} after host`);
  if (address !== undefined && parseIpAddress(address.replace(/%25.+/, ""))?.length !== 16) {
    throw new Error("invalid IP-literal");
  }
  const [invalid] = /[^\w.~!$&'()*+,;=:[\]<>"%\x80-\xff-]|%(?!25)[0-7]./.exec(host) ?? [];
  if (invalid !== undefined) throw new Error(`invalid character ${quote(invalid)} in host name`);
  return unescapeUrlPart(host);
}

function normalizeUserinfo(userinfo: string): string {
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(userinfo)) throw new Error("net/url: invalid userinfo");
  return cut(userinfo, ":")
    .map((part = "") => escapeUrlPart(unescapeUrlPart(part), "user"))
    .join(":");
}

/** Throws where Go refuses the URL, which is a byte string. */
export function parseUrl(url: string): Record<string, string> {
  const [address, fragment = ""] = cut(url, "#");
  if (/[^ -~\x80-\xff]/.test(address)) throw new Error("net/url: invalid control character in URL");
  if (address.startsWith(":")) throw new Error("missing protocol scheme");
  const scheme = /^[a-z][a-z\d+.-]*(?=:)/i.exec(address)?.[0].toLowerCase() ?? "";
  const [rest, query = ""] = cut(address.slice(scheme ? scheme.length + 1 : 0), "?");
  const parts = { scheme, query, fragment: unescapeUrlPart(fragment), host: "", hostname: "", userinfo: "" };
  if (scheme && !rest.startsWith("/")) return { ...parts, opaque: rest, path: "" };
  if (/^[^/]*:/.test(rest)) throw new Error("first path segment in URL cannot contain colon");
  const [, authority = "", path = rest] = ((scheme || !rest.startsWith("///")) && /^\/\/([^/]*)(.*)$/.exec(rest)) || [];
  const at = authority.lastIndexOf("@");
  const host = parseHost(authority.slice(at + 1), scheme);
  const hostname = host.replace(/:\d*$/, "").replace(/^\[(.*)\]$/s, "$1");
  const userinfo = at === -1 ? "" : normalizeUserinfo(authority.slice(0, at));
  return { ...parts, host, hostname, userinfo, opaque: "", path: unescapeUrlPart(path) };
}

function joinUrl(parts: GoMap): string {
  const part = (name: string) => {
    const value = parts.has(name) ? (parts.get(name) ?? null) : "";
    if (typeof value === "string") return value;
    throw new Error(`unable to parse ${name} key, must be of type string, but ${kindOf(value)} found`);
  };
  const [scheme, query, fragment] = [part("scheme"), part("query"), escapeUrlPart(part("fragment"), "fragment")];
  const userinfo = part("userinfo") && `${normalizeUserinfo(part("userinfo"))}@`;
  const authority = userinfo + escapeUrlPart(part("host"), "host");
  let path = part("path") === "*" ? "*" : escapeUrlPart(part("path"), "path");
  if (part("host") && /^[^/]/.test(path)) path = `/${path}`;
  else if (!scheme && !authority && /^[^/]*:/.test(path)) path = `./${path}`;
  const middle = part("opaque") || (authority || (scheme && path) ? `//${authority}${path}` : path);
  return (scheme && `${scheme}:`) + middle + (query && `?${query}`) + (fragment && `#${fragment}`);
}

export const URL_FUNCTIONS: FunctionTable = {
  urlParse: define(["string"], (url) => {
    try {
      return new Map(Object.entries(parseUrl(url)));
    } catch (error) {
      throw new Error(`unable to parse url: parse ${quote(url)}: ${(error as Error).message}`);
    }
  }),
  urlJoin: define(["map"], joinUrl),
  // Helm looks nothing up either, unless it is told to.
  getHostByName: define(["string"], () => ""),
};
