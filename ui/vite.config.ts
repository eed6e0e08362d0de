import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: "../node_modules/.vite",
  build: {
    target: "safari16",
    // The security policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The script is read from the binary, not over a network.
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      // Libraries mark their modules "use client", which means nothing without a server.
      onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log),
    },
  },
  test: { environment: "jsdom", globals: true, testTimeout: 30_000, setupFiles: "test/setup.ts" },
});
