/** Gives each journey a temporary home, a desktop and the built app, and takes them away again. */

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { App } from "./app";
import { Desktop } from "./desktop";
import { Warehouse } from "./warehouse";

export function builtBinary(variable: string): string {
  const path = process.env[variable];
  if (!path || !existsSync(path))
    throw new Error(`${variable} must name a built binary; scripts/test sets it`);
  return resolve(path);
}

interface Fixtures {
  root: string;
  desktop: Desktop;
  /** Runs the command line on the app's own history, and gives its JSON answer. */
  cli: <T>(...args: string[]) => T;
  /** A folder holding the sample's tables, which the app has not opened. */
  lake: string;
  /** For a journey that has something to arrange before the app starts. A second call restarts the app. */
  launch: () => Promise<App>;
  app: App;
  warehouse: Warehouse;
}

function runCli(env: NodeJS.ProcessEnv, args: string[]) {
  const { status, stdout, stderr } = spawnSync(builtBinary("LAKESHIFT_BIN"), [...args, "--json"], {
    env,
    encoding: "utf8",
  });
  expect(status, `lakeshift ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return JSON.parse(stdout);
}

export const journey = test.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  root: async ({}, use) => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "lakeshift-")));
    await use(root);
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  },
  desktop: async ({ root, onTestFailed }, use) => {
    const desktop = new Desktop(root);
    onTestFailed(() => console.error(`The desktop's programs printed:\n${desktop.log}`));
    try {
      await desktop.start();
      await use(desktop);
    } finally {
      await desktop.stop();
    }
  },
  cli: ({ desktop }, use) => use((...args) => runCli(desktop.env, args)),
  lake: async ({ root, desktop }, use) => {
    const lake = join(root, "lake");
    runCli({ ...desktop.env, LAKESHIFT_HOME: join(root, "other-state") }, ["demo", lake]);
    await use(lake);
  },
  launch: async ({ desktop }, use) => {
    let app: App | undefined;
    async function close(): Promise<void> {
      if (app?.hasEnded) {
        // The driver may have given the session up by itself.
        await app.browser.deleteSession().catch(() => {});
        app = undefined;
      }
      const violation = await app?.policyViolation();
      await app?.browser.deleteSession();
      app = undefined;
      expect(violation ?? null).toBeNull();
    }
    await use(async () => {
      await close();
      return (app = await App.launch(desktop, builtBinary("LAKESHIFT_APP")));
    });
    await close();
  },
  app: async ({ launch }, use) => use(await launch()),
  // eslint-disable-next-line no-empty-pattern -- As above.
  warehouse: async ({}, use) => use(await Warehouse.join()),
});
