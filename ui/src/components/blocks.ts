/** A long list is asked for from one block before the view to two after it, so that scrolling seldom waits. */
export function inBlocks(rows: number): { limit: number; offsetAt: (firstInView: number) => number } {
  return { limit: 4 * rows, offsetAt: (first) => Math.max(0, Math.floor(first / rows) - 1) * rows };
}
