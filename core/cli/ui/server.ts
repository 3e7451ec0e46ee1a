import { timingSafeEqual } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { SESSION_HEADER, SESSION_KEY, type Session } from "../../src/share/index.ts";
import { listPage, type PageFile } from "./page-files.ts";

/** What the page may start from, and the secret that it must show to get it. */
export interface GuardedSession {
  readonly session: Session;
  readonly token: string;
}

interface Answer {
  readonly status: number;
  readonly body: string | Uint8Array;
  readonly headers?: Record<string, string>;
}

/** Any port, since a tunnel may change it. Another name means that some site's DNS points here. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  // The page carries its own policy. This adds what a <meta> cannot say, and binds the workers too.
  "Content-Security-Policy": "connect-src 'self'; frame-ancestors 'none'",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
  "Content-Type": "text/plain; charset=utf-8",
};

const NOT_FOUND: Answer = { status: 404, body: "Not found.\n" };

/** Serves what was there when it started. No request makes it run a program or read another file. */
export function createPageServer(folder: string, guarded?: GuardedSession): Server {
  const files = listPage(folder);
  return createServer(async (request, response) => {
    const { status, body, headers } = await answer(request, files, guarded).catch(() => NOT_FOUND);
    response.writeHead(status, { ...HEADERS, ...headers, "Content-Length": Buffer.byteLength(body) }).end(body);
  });
}

async function answer(
  request: IncomingMessage,
  files: Map<string, PageFile>,
  guarded?: GuardedSession,
): Promise<Answer> {
  if (!LOOPBACK_HOST.test(request.headers.host ?? "")) {
    return { status: 403, body: "kubestamp answers to 127.0.0.1 and localhost only.\n" };
  }
  if (request.method !== "GET" && request.method !== "HEAD") {
    return { status: 405, body: "Only GET and HEAD are answered.\n", headers: { Allow: "GET, HEAD" } };
  }
  const [path = ""] = (request.url ?? "").split("?");
  if (path === `/${SESSION_KEY}`) return answerSession(request, guarded);
  const file = files.get(decodeURIComponent(path));
  return file ? { status: 200, body: await readFile(file.path), headers: file.headers } : NOT_FOUND;
}

function answerSession(request: IncomingMessage, guarded?: GuardedSession): Answer {
  const shown = request.headers[SESSION_HEADER.toLowerCase()];
  if (!guarded || typeof shown !== "string" || !sameSecret(shown, guarded.token)) {
    return { status: 403, body: "Open the address that kubestamp printed when it started.\n" };
  }
  return { status: 200, body: JSON.stringify(guarded.session), headers: { "Content-Type": "application/json" } };
}

function sameSecret(shown: string, secret: string): boolean {
  const [a, b] = [Buffer.from(shown), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}
