/** The app's window and process, as the display sees them. Xvfb has no window manager, so this plays one. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import type { App } from "./app";
import type { Desktop } from "./desktop";

export class AppWindow {
  private readonly id: string;
  private readonly process: string;

  private constructor(
    private readonly desktop: Desktop,
    private readonly app: App,
  ) {
    this.id = this.xdotool("search", "--onlyvisible", "--name", "^Lakeshift$");
    this.process = this.xdotool("getwindowpid", this.id);
  }

  static of(desktop: Desktop, app: App): Promise<AppWindow> {
    return vi.waitFor(() => new AppWindow(desktop, app), { timeout: 30_000, interval: 200 });
  }

  /** As `x,y width×height`. */
  place(): string {
    const [, x, y, width, height] =
      this.xdotool("getwindowgeometry", "--shell", this.id).match(/-?\d+/g) ?? [];
    return `${x},${y} ${width}×${height}`;
  }

  put(x: number, y: number, width: number, height: number): void {
    this.xdotool("windowsize", this.id, `${width}`, `${height}`, "windowmove", this.id, `${x}`, `${y}`);
  }

  pressClose(): void {
    execFileSync("python3", [join(import.meta.dirname, "close_window.py"), this.id], {
      env: this.desktop.env,
    });
  }

  /** Does what is to end the app, and waits until it has. */
  async endsAfter(cause: () => unknown): Promise<void> {
    expect(await this.app.policyViolation()).toBeNull();
    this.app.hasEnded = true;
    // The driver may lose the app before it has answered.
    const failure = await Promise.resolve(cause()).then(() => "", String);
    await expect.poll(() => this.isAlive(), { message: failure }).toBe(false);
  }

  private isAlive(): boolean {
    try {
      return !readFileSync(`/proc/${this.process}/status`, "utf8").includes("zombie");
    } catch {
      return false;
    }
  }

  private xdotool(...args: string[]): string {
    return execFileSync("xdotool", args, { env: this.desktop.env, encoding: "utf8", stdio: "pipe" }).trim();
  }
}
