import { createServer } from "node:http";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { defineConfig } from "@playwright/test";
import { listen } from "./core/cli/ui/listen.ts";
import { findChromium } from "./scripts/lib/chromium.mjs";

const folder = resolve(process.env.PAGE_DIR ?? "dist/web");

async function freePort(): Promise<string> {
  const server = createServer();
  const port = await listen(server, 0);
  server.close();
  return String(port);
}

// Each worker reads this file again, and inherits the choice.
process.env.PAGE_PORT ??= await freePort();
/** Every test runs from a sub-path, as a hosted page often does. */
const baseURL = `http://127.0.0.1:${process.env.PAGE_PORT}/tools/kubestamp/`;

export default defineConfig({
  testDir: "e2e/page",
  testMatch: "*.spec.ts",
  fullyParallel: true,
  // The default is half of the cores, which makes one worker on a small machine.
  workers: Math.max(2, Math.floor(availableParallelism() / 2)),
  forbidOnly: Boolean(process.env.CI),
  // The second try only tells a flaky test from a broken one. Both fail the run.
  retries: process.env.CI ? 1 : 0,
  failOnFlakyTests: true,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: await findChromium() },
    screenshot: "only-on-failure",
  },
  webServer: {
    command: `npx tsx e2e/page/serve.ts "${folder}" ${baseURL}`,
    url: baseURL,
  },
});
