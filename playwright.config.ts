import { resolve } from "node:path";
import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/lib/chromium.mjs";

const folder = resolve(process.env.PAGE_DIR ?? "dist/web");
const port = process.env.PAGE_PORT ?? "7841";
/** Every test runs from a sub-path, as a hosted page often does. */
const baseURL = `http://127.0.0.1:${port}/tools/kubestamp/`;

export default defineConfig({
  testDir: "e2e/page",
  testMatch: "*.spec.ts",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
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
