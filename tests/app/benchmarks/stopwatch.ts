/** Times the app from inside its window, so that the driver's own delays are not counted. */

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

export class Timings {
  private readonly times = new Map<string, number[]>();

  add(name: string, milliseconds: number): void {
    this.times.set(name, [...(this.times.get(name) ?? []), milliseconds]);
  }

  /** A Markdown table. */
  toString(): string {
    const rows = [...this.times].map(([name, times]) => {
      const sorted = times.toSorted((a, b) => a - b).map(Math.round);
      return `| ${name} | ${sorted.length} | ${sorted[sorted.length >> 1]} ms | ${sorted.at(-1)} ms |`;
    });
    return ["| With 100,000 rows | Times | Median | Worst |", "|---|---|---|---|", ...rows].join("\n");
  }
}
