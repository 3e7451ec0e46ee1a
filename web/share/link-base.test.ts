import { afterEach, expect, it, vi } from "vitest";
import { isLocal, linkBase } from "./link-base.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

it("leads links to this page, unless the build names another", () => {
  vi.stubGlobal("location", new URL("http://127.0.0.1:7826/tools/?a=1#session=token"));
  expect(linkBase()).toBe("http://127.0.0.1:7826/tools/");
  vi.stubEnv("VITE_LINK_BASE", "https://example.com/kubestamp/#top");
  expect(linkBase()).toBe("https://example.com/kubestamp/");
});

it.each([
  ["http://127.0.0.1:7826/", true],
  ["http://localhost:5173/", true],
  ["http://tools.localhost/", true],
  ["http://[::1]:7826/", true],
  ["https://example.com/localhost/", false],
  ["https://127.example.com/", false],
])("knows whether %s is local", (link, expected) => {
  expect(isLocal(link)).toBe(expected);
});
