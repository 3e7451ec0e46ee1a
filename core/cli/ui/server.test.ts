import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type IncomingMessage, type RequestOptions, request, type Server } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { LOOPBACK, listen } from "./listen.ts";
import { createPageServer } from "./server.ts";

const session = { files: [{ name: "web.yaml", text: "kind: Service" }] };
const root = mkdtempSync(join(tmpdir(), "kubestamp-"));
const page = join(root, "page");
let server: Server;
let port: number;

beforeAll(async () => {
  mkdirSync(join(page, "assets"), { recursive: true });
  writeFileSync(join(page, "index.html"), "<title>kubestamp</title>");
  writeFileSync(join(page, "assets", "app 1.js"), "start()");
  writeFileSync(join(root, "outside.txt"), "private");
  server = createPageServer(page, { session, token: "right" });
  port = await listen(server, 0);
});

afterAll(() => {
  server.close();
  rmSync(root, { recursive: true });
});

async function get(path: string, options: RequestOptions = {}) {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request({ host: LOOPBACK, port, path, agent: false, ...options }, resolve)
      .on("error", reject)
      .end();
  });
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

function anotherServer() {
  const other = createPageServer(page);
  onTestFinished(() => void other.close());
  return other;
}

test("listens on loopback only", () => {
  expect(server.address()).toMatchObject({ address: "127.0.0.1" });
});

test("serves the page and its assets", async () => {
  const { status, headers, body } = await get("/?from=chat");
  expect({ status, body }).toEqual({ status: 200, body: "<title>kubestamp</title>" });
  expect(headers).toMatchObject({ "content-type": "text/html; charset=utf-8", "x-content-type-options": "nosniff" });
  expect(headers["content-security-policy"]).toContain("frame-ancestors 'none'");
  expect(await get("/assets/app%201.js")).toMatchObject({
    body: "start()",
    headers: { "content-type": "text/javascript; charset=utf-8" },
  });
});

test.each(["/../outside.txt", "/%2e%2e/outside.txt", "/assets/..%2f..%2foutside.txt", "/assets", "/%zz", "/%00"])(
  "has nothing at %s",
  async (path) => {
    expect(await get(path)).toMatchObject({ status: 404, body: "Not found.\n" });
  },
);

test.each([
  ["localhost:8080", 200],
  ["127.0.0.1", 200],
  ["example.com", 403],
  ["localhost.example.com", 403],
  ["127.0.0.1.example.com:80", 403],
])("answers the Host header %s with %i", async (host, status) => {
  expect((await get("/", { headers: { host } })).status).toBe(status);
  expect((await get("/session", { headers: { host, "X-Kubestamp-Token": "right" } })).status).toBe(status);
});

test("hands the session over for the token only", async () => {
  const { body, headers } = await get("/session", { headers: { "X-Kubestamp-Token": "right" } });
  expect(JSON.parse(body)).toEqual(session);
  expect(headers["cache-control"]).toBe("no-store");
  expect(headers["access-control-allow-origin"]).toBeUndefined();
  for (const token of ["wrong", "righ", ""]) {
    expect((await get("/session", { headers: { "X-Kubestamp-Token": token } })).status).toBe(403);
  }
  expect((await get("/session")).status).toBe(403);
});

test("has no session where none was given", async () => {
  const answer = await get("/session", {
    port: await listen(anotherServer(), 0),
    headers: { "X-Kubestamp-Token": "" },
  });
  expect(answer.status).toBe(403);
});

test.each(["POST", "PUT", "OPTIONS"])("refuses %s", async (method) => {
  expect((await get("/session", { method })).status).toBe(405);
});

test("moves on from a taken port only where it may", async () => {
  expect(await listen(anotherServer(), port, 20)).toBeGreaterThan(port);
  await expect(listen(anotherServer(), port)).rejects.toThrow(`Cannot listen on port ${port}: address already in use`);
});

test("says how to get a page that is not built", () => {
  expect(() => createPageServer(root)).toThrow(/npm run build/);
});
