/** The built app, driven the way a person finds things in it: by their words. */

import { expect, vi } from "vitest";
import { remote } from "webdriverio";
import type { Desktop } from "./desktop";

const PATIENCE = { timeout: 60_000, interval: 100 };

/** Unless another program is named, this is WebKit's own MiniBrowser. */
export function openBrowser(desktop: Desktop, program: object = {}): Promise<WebdriverIO.Browser> {
  return remote({
    hostname: "127.0.0.1",
    port: desktop.driverPort,
    connectionRetryCount: 0,
    capabilities: { ...program, "wdio:enforceWebDriverClassic": true },
    logLevel: "silent",
  });
}

export class App {
  /** Its process has ended, and the driver's session with it. */
  hasEnded = false;

  constructor(
    readonly browser: WebdriverIO.Browser,
    /** When the driver was asked to start it. */
    readonly launchedAt = Date.now(),
  ) {}

  static async launch(desktop: Desktop, binary: string, args: string[] = []): Promise<App> {
    const now = Date.now();
    return new App(await openBrowser(desktop, { "webkitgtk:browserOptions": { binary, args } }), now);
  }

  /** The visible text of the topmost dialog, or else of the window, on one line. */
  text(within = "body"): Promise<string> {
    return this.browser.execute((selector) => {
      const scope = [...document.querySelectorAll("[role=dialog]")].at(-1) ?? document.documentElement;
      const part = scope.querySelector<HTMLElement>(selector) ?? (selector === "body" ? scope : null);
      return (part as HTMLElement | null)?.innerText.replace(/\s+/g, " ").trim() ?? "";
    }, within);
  }

  async sees(words: string | RegExp, within?: string): Promise<void> {
    await expect.poll(() => this.text(within)).toMatch(words);
  }

  /** The text of each row that a list draws. */
  rows(list: string): Promise<string[]> {
    return this.browser.execute((label) => {
      const rows = document.querySelectorAll<HTMLElement>(
        `[aria-label="${label}"] [role=rowgroup] > [role=row]`,
      );
      return [...rows].map((row) => row.innerText.replace(/\s+/g, " ").trim());
    }, list);
  }

  async click(name: string): Promise<void> {
    await vi.waitFor(async () => (await this.enabled(name)).click(), PATIENCE);
  }

  async clickRow(words: string): Promise<void> {
    const cell = `(//*[@role="gridcell"]//*[text()="${words}" or .="${words}"])[1]`;
    await vi.waitFor(() => this.atRest(words).then(() => this.browser.$(cell).click()), PATIENCE);
  }

  async type(field: string, text: string): Promise<void> {
    await this.click(field);
    await this.press("Control", "a");
    await this.press("Backspace");
    if (text) await (await vi.waitFor(() => this.enabled(field), PATIENCE)).addValue(text);
  }

  async choose(select: string, option: string): Promise<void> {
    await vi.waitFor(
      async () => (await this.enabled(select)).$(`./option[starts-with(., "${option}")]`).click(),
      PATIENCE,
    );
  }

  /** Presses the keys together. */
  press(...keys: string[]): Promise<void> {
    return this.browser.keys(keys);
  }

  async pressInTurn(...keys: string[]): Promise<void> {
    for (const key of keys) await this.press(key);
  }

  /** Presses Tab until the named control has the focus. */
  async tabTo(name: string): Promise<void> {
    const control = await vi.waitFor(() => this.enabled(name), PATIENCE);
    for (let presses = 0; presses < 60 && !(await control.isFocused()); presses++) await this.press("Tab");
    expect(await control.isFocused(), `Tab reaches "${name}"`).toBe(true);
  }

  async hasFocus(name: string): Promise<void> {
    await expect.poll(async () => (await this.control(name)).isFocused()).toBe(true);
  }

  async isEnabled(name: string): Promise<boolean> {
    return (await vi.waitFor(() => this.control(name), PATIENCE)).isEnabled();
  }

  /** The last thing that the content security policy blocked since the page loaded. */
  policyViolation(): Promise<string | null> {
    return this.browser.$("html").getAttribute("data-blocked");
  }

  /** What is being worked out again may move a control or a row from under the pointer. */
  private async atRest(name: string): Promise<void> {
    if (await this.text("[aria-busy=true]")) throw new Error(`The window is too busy for "${name}"`);
  }

  private async enabled(name: string): Promise<WebdriverIO.Element> {
    await this.atRest(name);
    const control = await this.control(name);
    const pending = await control.getAttribute("aria-disabled");
    if (pending || !(await control.isEnabled())) throw new Error(`"${name}" is disabled`);
    return control;
  }

  /** The control with this label or text, in the topmost dialog or menu if one is open. */
  private async control(name: string): Promise<WebdriverIO.Element> {
    const found = await this.browser.execute((wanted) => {
      const scope = [...document.querySelectorAll("[role=dialog]")].at(-1) ?? document;
      const controls = scope.querySelectorAll<HTMLElement>(
        "button, input, select, textarea, [role=menuitem], [role=tab], [role=grid]",
      );
      return [...controls].find((control) => {
        const label = control.getAttribute("aria-label") ?? control.textContent?.trim();
        // A filter's count may be left out.
        if (control.ariaPressed && label?.replace(/ [\d,]+$/, "") === wanted) return true;
        return label ? label === wanted : control.closest("label")?.textContent?.startsWith(wanted);
      });
    }, name);
    if (!found) throw new Error(`No control is named "${name}" in: ${await this.text()}`);
    return this.browser.$(found).getElement();
  }
}
