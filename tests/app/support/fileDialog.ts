/** Native file dialogs lie outside the web view, so these are answered through the display. */

import { execFileSync } from "node:child_process";
import { vi } from "vitest";
import type { Desktop } from "./desktop";

export async function answerFileDialog({ env }: Desktop, title: string, path: string): Promise<void> {
  const xdotool = (...args: string[]) =>
    execFileSync("xdotool", args, { env, encoding: "utf8", stdio: "pipe" }).trim();
  const find = () => xdotool("search", "--onlyvisible", "--name", `^${title}$`);
  const patience = { timeout: 30_000, interval: 500 };

  const dialog = await vi.waitFor(find, patience);
  // With no window manager, keys go to the window under the pointer once the dialog has closed.
  // A late Enter would press the button that opened it.
  xdotool("mousemove", "0", "0");
  // GTK completes names at the end of the field, so the path is typed before a filler.
  xdotool("windowfocus", "--sync", dialog, "key", "ctrl+l", "ctrl+a", "numbersign", "Home", "type", path);
  xdotool("key", "Delete");
  // The dialog ignores Enter until it has looked the path up.
  await vi.waitUntil(() => {
    try {
      find();
    } catch {
      return true;
    }
    xdotool("key", "Return");
    return false;
  }, patience);
  xdotool("mousemove", "700", "450");
}
