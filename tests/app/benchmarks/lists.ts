/** Times the Inventory and the mapping editor, which are searched and sorted alike. */

import type { App } from "../support/app";
import { timeUntil } from "./stopwatch";

export const AT_REST = "main:not(:has([aria-busy=true]))";

export const gridOf = (rows: number): string => `${AT_REST} [role=grid][aria-rowcount="${rows + 1}"]`;

export async function waitFor(app: App, selector: string): Promise<void> {
  await app.browser.$(selector).waitForExist({ timeout: 600_000, interval: 250 });
}

/** The last key of the search leaves one row of ten. */
export async function timeSearch(app: App, round: number): Promise<number> {
  const field = await app.browser.$("[role=searchbox]").getAttribute("aria-label");
  await app.type(field ?? "", `table_01${round % 10}23`);
  await waitFor(app, gridOf(10));
  return timeUntil(app, gridOf(1), () => app.press("4"));
}

/** The header is one of several that take turns, so that each click sorts ascending. */
export async function timeSort(app: App, header: string): Promise<number> {
  const sorted = `${AT_REST} [aria-sort=ascending] ${header}`;
  const button = await app.browser.$(header).getElement();
  return timeUntil(app, sorted, () => button.click());
}

/** `position` is that of a filter in the row of them, from 1. It must leave other rows than there are now. */
export async function timeFilter(app: App, position: number): Promise<number> {
  const filter = `:is(.inventory-filters, .mapping-filters) .segments > :nth-child(${position})`;
  const button = await app.browser.$(filter).getElement();
  const before = await app.browser.$("main [role=grid]").getAttribute("aria-rowcount");
  const filtered = `${AT_REST} [role=grid]:not([aria-rowcount="${before}"])`;
  return timeUntil(app, filtered, () => button.click());
}
