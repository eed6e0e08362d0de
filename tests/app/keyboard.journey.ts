import { join } from "node:path";
import { expect } from "vitest";
import { SCREENS } from "../../ui/src/shell/screens";
import type { App } from "./support/app";
import { journey } from "./support/journey";

const TAB = "\uE004";
const ESCAPE = "\uE00C";

/** Tabs once round the screen or the dialog, and names each control that is passed over or shows no focus. */
async function faultsOnTabbing(app: App): Promise<string[]> {
  const { browser } = app;
  await expect.poll(() => browser.$(".loading, [aria-busy=true]").isExisting()).toBe(false);
  const [stops, hasSheet] = await browser.execute(() => {
    const scope = [...document.querySelectorAll("[role=dialog]")].at(-1) ?? document.body;
    const controls = [
      ...scope.querySelectorAll<HTMLElement>("button, input, select, textarea, summary, [tabindex]"),
    ]
      .filter((control) => control.tabIndex >= 0 && !control.matches(":disabled, [type=radio]:not(:checked)"))
      .filter((control) => control.checkVisibility());
    // A toolbar is one stop, within which the arrows move.
    const stopOf = (control: Element) => control.closest("[role=toolbar]") ?? control;
    const faults = new Map(controls.map((control) => [stopOf(control), "is not reached"]));
    const isOutlined = (element: Element) => getComputedStyle(element).outlineStyle !== "none";
    const judge = ({ key }: KeyboardEvent) => {
      const control = document.activeElement as HTMLElement;
      if (key !== "Tab" || !faults.has(stopOf(control))) return;
      // A list shows its focus on a row, and the sheet by the colour of its cursor.
      const list = control.closest("[role=grid]");
      const marked = [control, ...(list?.querySelectorAll(".active") ?? [])];
      faults.set(
        stopOf(control),
        marked.some(isOutlined) || control.closest(".sheet") ? "" : "shows no focus",
      );
    };
    addEventListener("keyup", judge, true);
    Reflect.set(window, "endTabbing", () => {
      removeEventListener("keyup", judge, true);
      return [...faults].flatMap(([control, fault]) =>
        fault ? `${control.outerHTML.slice(0, 160)} ${fault}` : [],
      );
    });
    return [faults.size, scope.querySelector(".sheet") !== null] as const;
  });
  const keyboard = browser.action("key");
  for (let presses = 0; presses < stops + 4; presses++) {
    // In the sheet, Tab goes to the next cell unless Escape comes first.
    if (hasSheet) keyboard.down(ESCAPE).up(ESCAPE);
    keyboard.down(TAB).up(TAB);
  }
  await keyboard.perform();
  return browser.execute(() => Reflect.get(window, "endTabbing")());
}

async function activate(app: App, control: string): Promise<void> {
  await app.tabTo(control);
  await app.press("Enter");
}

journey(
  "Tab reaches and marks every control, and a dialog hands the focus back",
  async ({ launch, root, cli }) => {
    cli("demo", join(root, "sample"));
    cli("crawl");
    cli("convert", "sales.orders", "--to", "delta", "--yes");
    const app = await launch();
    await app.sees("objects upgraded");

    for (const { label } of SCREENS) {
      await app.press("Control", "k");
      await app.pressInTurn(...label.toLowerCase().slice(0, 5), "Enter");
      await app.sees(label, "h1");
      expect.soft(await faultsOnTabbing(app), label).toEqual([]);
    }

    for (const [key, opener, words] of [
      ["0", "Add a workspace…", "Workspace URL"],
      ["2", "Crawl again…", "Quick crawl"],
      ["4", "Paste mounts…", "dbutils.fs.mounts()"],
    ]) {
      await app.press("Control", key);
      await activate(app, opener);
      await app.sees(words);
      expect.soft(await faultsOnTabbing(app), opener).toEqual([]);
      await app.press("Escape");
      await app.hasFocus(opener);
    }

    await app.press("Control", "9");
    await app.tabTo("Runs");
    await app.press("Enter");
    await app.sees("Plan digest");
    await app.press("Control", "i");
    await app.sees("Data files");
    expect.soft(await faultsOnTabbing(app), "The inspector").toEqual([]);
    await app.press("Escape");
    await app.hasFocus("Runs");
    await activate(app, "Close run");
    await app.hasFocus("Runs");
    expect(await app.text()).not.toContain("Plan digest");
  },
);
