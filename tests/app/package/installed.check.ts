/** scripts/check-package runs this on the programs that it unpacked. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { unityObjects } from "../support/catalog";
import { journey } from "../support/journey";
import { confirm, review } from "../support/steps";

journey("the packaged app upgrades the sample, and converts a table", async ({ launch, root, cli }) => {
  const lake = join(root, "sample");
  cli("demo", lake);
  cli("crawl");
  const app = await launch();

  for (const name of ["Upgrade", "Run the checks", "Review plan", "Continue", "Upgrade 71 objects"])
    await app.click(name);
  await app.sees("71 upgraded, 10 blocked");
  expect(unityObjects(lake)).toHaveLength(71);

  await app.click("Convert");
  await review(app, "sales.orders");
  await confirm(app);
  await app.sees("1 table converted and verified");
  expect(existsSync(join(lake, "sales/orders/_delta_log"))).toBe(true);
});
