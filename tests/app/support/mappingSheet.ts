/** The mapping editor's sheet, worked as a person works it. */

import { execFileSync, spawnSync } from "node:child_process";
import { expect, vi } from "vitest";
import type { App } from "./app";
import type { Desktop } from "./desktop";

const PATIENCE = { timeout: 60_000, interval: 100 };

export class Sheet {
  constructor(
    private readonly app: App,
    private readonly desktop: Desktop,
  ) {}

  /** The text of a column's cells, in the rows that are drawn. */
  column(title: string): Promise<string[]> {
    return this.app.browser.execute((wanted) => {
      const headers = [...document.querySelectorAll(".sheet [role=columnheader]")];
      const index = headers.findIndex((header) => header.textContent === wanted);
      const rows = document.querySelectorAll(".sheet [role=rowgroup] > [role=row]");
      return [...rows].map((row) => row.children[index]?.textContent ?? "");
    }, title);
  }

  /** Waits until a column begins with these cells. */
  async holds(title: string, ...cells: string[]): Promise<void> {
    await this.isAtRest();
    await expect.poll(async () => (await this.column(title)).slice(0, cells.length)).toEqual(cells);
  }

  async isAtRest(): Promise<void> {
    const selector = ".sheet[aria-busy=false]:not(:has([aria-busy=true]))";
    await expect.poll(() => this.app.browser.$(selector).isExisting()).toBe(true);
  }

  /** The name of the cell that has the focus, such as `Target table of sales.orders`. */
  async isAt(name: string): Promise<void> {
    await expect.poll(() => this.app.browser.execute(() => document.activeElement?.ariaLabel)).toBe(name);
  }

  /** Rows count from 1, as they do on screen. */
  async cell(row: number, title: string): Promise<WebdriverIO.Element> {
    await this.isAtRest();
    const header = `//*[@role="columnheader"][.="${title}"]/@aria-colindex`;
    const path = `//*[@aria-rowindex="${row + 1}"]/*[@role="gridcell"][@aria-colindex=${header}]`;
    return this.app.browser.$(path).getElement();
  }

  async click(row: number, title: string): Promise<void> {
    await vi.waitFor(async () => (await this.cell(row, title)).click(), PATIENCE);
  }

  async dragFillHandleTo(row: number, title: string): Promise<void> {
    const { browser } = this.app;
    const [handle, target] = [await browser.$(".fill-handle").getElement(), await this.cell(row, title)];
    await browser.action("pointer").move({ origin: handle }).down().move({ origin: target }).up().perform();
  }

  /** Types with no pause between keys. A new line is Enter. */
  async type(text: string): Promise<void> {
    const keys = text.replaceAll("\n", "\uE007").replaceAll("\t", "\uE004");
    const keyboard = this.app.browser.action("key");
    for (const key of keys) {
      // The driver presses a character's key, and leaves Shift to us.
      if (/[A-Z_:]/.test(key)) keyboard.down("\uE008").down(key).up(key).up("\uE008");
      else keyboard.down(key).up(key);
    }
    await keyboard.perform();
  }

  /** Another program puts the text on the desktop's clipboard. It ends with the display. */
  async paste(text: string): Promise<void> {
    spawnSync("xclip", ["-selection", "clipboard"], {
      env: this.desktop.env,
      input: text,
      stdio: ["pipe", "ignore", "ignore"],
    });
    await expect.poll(() => this.clipboard()).toBe(text);
    await this.app.press("Control", "v");
  }

  /** What another program finds on the clipboard. */
  clipboard(): string {
    const options = { env: this.desktop.env, encoding: "utf8", stdio: "pipe", timeout: 10_000 } as const;
    return execFileSync("xclip", ["-selection", "clipboard", "-out"], options);
  }
}
