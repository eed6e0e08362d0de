import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { holdCatalog } from "./support/catalog";
import { journey, builtBinary } from "./support/journey";
journey("shots", async ({ launch, desktop, root, cli }) => {
  const lake = join(root, "sample");
  cli("demo", lake); cli("crawl");
  const release = await holdCatalog(lake, "writers");
  const d = spawn(builtBinary("LAKESHIFT_BIN"), ["upgrade", "--yes"], { env: desktop.env, stdio: ["ignore", "ignore", "pipe"] });
  d.stderr.on("data", (m) => String(m).includes("[1/") && d.kill("SIGKILL"));
  await once(d, "exit"); await release();
  const app = await launch();
  async function shot(name: string) {
    for (const theme of ["light", "dark"]) {
      await app.browser.execute((t) => { document.documentElement.dataset.theme = t; }, theme);
      await app.browser.pause(700);
      execFileSync("python", ["-c", `import sys;sys.path.insert(0,'/tmp/ship/py');from PIL import ImageGrab;ImageGrab.grab(xdisplay='${desktop.env.DISPLAY}').crop((60,50,1340,850)).save('/tmp/ship/${name}-${theme}.png')`]);
    }
  }
  await app.sees("was interrupted");
  console.log(await app.browser.execute(() => document.visibilityState));
  await shot("offer");
  await app.click("Later");
  await app.browser.execute(() => { const fail = () => { throw new Error("No such row"); }; Object.defineProperty(Intl.DateTimeFormat.prototype, "format", { get: fail }); });
  await app.click("History");
  await app.sees("stopped working");
  await shot("crash");
  console.log(readFileSync(join(root,"state/logs/lakeshift.log"),"utf8").split("ERROR")[1]?.slice(0,600));
});
