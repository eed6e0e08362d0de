import { defineConfig } from "vitest/config";

export default defineConfig({
  build: {
    target: "safari16",
    // The security policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The bundle is read from the binary, not downloaded.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      // Libraries mark their modules "use client", which means nothing without a server.
      onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log),
    },
  },
  test: { environment: "jsdom", globals: true },
});
