import { expect } from "vitest";
import { journey } from "./support/journey";

journey("the policy blocks inline code, and a violation would be noticed", async ({ app }) => {
  await app.sees("Lakeshift");

  const ran = await app.browser.execute(() => {
    const script = document.createElement("script");
    script.textContent = "document.title = 'ran'";
    document.head.append(script);
    return document.title === "ran";
  });

  expect(ran).toBe(false);
  await expect.poll(() => app.policyViolation()).toBe("script-src-elem inline");
  // Every journey must end without violations.
  await app.browser.refresh();
});

journey("the web view may call the app's commands, but few of Tauri's", async ({ app }) => {
  await app.sees("Lakeshift");
  const call = (command: string) =>
    app.browser.execute(`return __TAURI_INTERNALS__.invoke("${command}").then(() => "answered", String)`);

  expect(await call("plugin:app|version")).toContain("not allowed");
  expect(await call("plugin:dialog|open")).toContain("not allowed");
  expect(await call("connections")).toBe("answered");
});
