import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{core,web,scripts,e2e}/**/*.test.{ts,tsx}"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
