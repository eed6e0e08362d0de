/** Times the app from inside its window, so that the driver's own delays are not counted. */

import { cpus, loadavg } from "node:os";
import { expect } from "vitest";
import type { App } from "../support/app";

/** The milliseconds from the key or click that `act` makes until a frame with `selector` has been drawn. */
export async function timeUntil(app: App, selector: string, act: () => Promise<void>): Promise<number> {
  const wasThere = await app.browser.execute((wanted) => {
    const { dataset } = document.documentElement;
    delete dataset.took;
    let start = 0;
    const waiting = new AbortController();
    for (const name of ["keydown", "mousedown"]) {
      addEventListener(name, (event) => (start ||= event.timeStamp), {
        capture: true,
        signal: waiting.signal,
      });
    }
    const observer = new MutationObserver(() => {
      if (!document.querySelector(wanted)) return;
      observer.disconnect();
      waiting.abort();
      // A timer that is set as a frame begins runs once that frame is painted.
      requestAnimationFrame(() => setTimeout(() => (dataset.took = String(performance.now() - start))));
    });
    observer.observe(document.body, { attributes: true, childList: true, subtree: true });
    return document.querySelector(wanted) !== null;
  }, selector);
  expect(wasThere, `${selector} must not be there yet`).toBe(false);

  await act();
  const took = () => app.browser.execute(() => Number(document.documentElement.dataset.took ?? 0));
  await expect.poll(took, { interval: 250 }).toBeGreaterThan(0);
  return took();
}

/**
 * The milliseconds from the start of the app's process until a frame with `selector` has been drawn.
 * The driver is let in only once the page has loaded, so a screen that is ready by then is counted until then.
 */
export async function timeFromLaunch(app: App, selector: string): Promise<number> {
  const drawnAt = await app.browser.executeAsync((wanted, done: (time: number) => void) => {
    const look = () =>
      requestAnimationFrame(document.querySelector(wanted) ? () => setTimeout(() => done(Date.now())) : look);
    look();
  }, selector);
  return drawnAt - app.launchedAt;
}

/** Gives the way to stop watching, which gives the milliseconds between each frame and the next. */
export async function watchFrames(app: App): Promise<() => Promise<number[]>> {
  await app.browser.execute(() => {
    const gaps: number[] = [];
    let last = performance.now();
    let frame = requestAnimationFrame(function note() {
      const now = performance.now();
      gaps.push(now - last);
      last = now;
      frame = requestAnimationFrame(note);
    });
    Reflect.set(window, "endWatch", () => (cancelAnimationFrame(frame), gaps));
  });
  return () => app.browser.execute(() => Reflect.get(window, "endWatch")());
}

export class Timings {
  private readonly loadBefore = loadavg()[0];
  private readonly times = new Map<string, number[]>();

  add(name: string, milliseconds: number): void {
    this.times.set(name, [...(this.times.get(name) ?? []), milliseconds]);
  }

  /** A Markdown table, and the machine that it is from. */
  toString(): string {
    const rows = [...this.times].map(([name, times]) => {
      const sorted = times.toSorted((a, b) => a - b).map(Math.round);
      return `| ${name} | ${sorted.length} | ${sorted[sorted.length >> 1]} ms | ${sorted.at(-1)} ms |`;
    });
    const load = `load ${this.loadBefore.toFixed(1)} before and ${loadavg()[0].toFixed(1)} after`;
    const machine = `${cpus().length} cores of ${cpus()[0].model}; ${load}.`;
    return [
      "| With 100,000 objects | Times | Median | Worst |",
      "|---|---|---|---|",
      ...rows,
      "",
      machine,
    ].join("\n");
  }
}
