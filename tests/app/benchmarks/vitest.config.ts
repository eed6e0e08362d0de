import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: "../../../node_modules/.vite",
  test: {
    include: ["*.benchmark.ts"],
    testTimeout: 900_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
