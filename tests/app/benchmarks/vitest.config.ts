import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: "../../../node_modules/.vite",
  test: {
    include: ["*.benchmark.ts"],
    fileParallelism: false,
    testTimeout: 1_800_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
