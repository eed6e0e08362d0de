/** Runs axe-core in the app's window. The driver's scripts are not subject to the content security policy. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type Axe from "axe-core";
import { expect } from "vitest";
import type { App } from "./app";

const SOURCE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "best-practice"];
/** The themes differ only in their colours. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

/** A line for each element in view that breaks a rule, in the light theme or the dark one. */
export async function violations(app: App): Promise<string[]> {
  const { browser } = app;
  await expect.poll(() => browser.$(".loading, [aria-busy=true]").isExisting()).toBe(false);
  if (!(await browser.execute(() => "axe" in window))) await browser.execute(SOURCE);
  return browser.execute(
    async (standards, colourRules) => {
      const axe = Reflect.get(window, "axe") as typeof Axe;
      const { dataset } = document.documentElement;
      const [chosen, found] = [dataset.theme, [] as string[]];
      for (const [theme, runOnly] of Object.entries({ light: standards, dark: colourRules })) {
        dataset.theme = theme;
        const result = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
        for (const { id, nodes } of result.violations) {
          for (const { target, failureSummary } of nodes) {
            found.push(`${id}, ${theme}, at ${target}: ${failureSummary?.replace(/\s+/g, " ")}`);
          }
        }
      }
      dataset.theme = chosen;
      return found;
    },
    STANDARDS,
    COLOUR_RULES,
  );
}
