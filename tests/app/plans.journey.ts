import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { HistoryPage } from "../../ui/src/api/types";
import { answerFileDialog } from "./support/fileDialog";
import { journey } from "./support/journey";
import { review } from "./support/steps";

journey("a saved plan is opened and run, with its approver", async ({ app, desktop, root, lake, cli }) => {
  const file = join(root, "plan.json");
  await app.click("Browse…");
  await answerFileDialog(desktop, "Choose a folder", lake);
  await review(app, "web.searches");
  await app.sees("Files to rewrite 4");
  await app.click("Save plan…");
  await answerFileDialog(desktop, "Save the plan", file);
  await app.sees("Saved the plan");

  await app.click("Back");
  await app.click("Connection: lake");
  await app.click("Manage connections");
  await app.click("Remove…");
  await app.click("Remove");
  await app.sees("No connections yet");
  await app.click("Convert");
  await app.click("Open a saved plan…");
  await answerFileDialog(desktop, "Open a saved plan", file);
  await app.sees("Saved plan, made by");
  await app.click("Continue");
  await app.type("Approved by", "platform team");
  await app.click("Convert 1 table");

  await app.sees("1 table converted and verified");
  const { digest } = JSON.parse(readFileSync(file, "utf8"));
  expect(cli<HistoryPage>("history").rows).toMatchObject([
    { plan_digest: digest, approved_by: "platform team" },
  ]);
});
