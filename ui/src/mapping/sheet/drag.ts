const TICK = 40;

/** Follows the mouse until its button is let go. `onMove` repeats while it rests, to scroll past an edge. */
export function drag(onMove: (event: MouseEvent) => void, onEnd?: () => void): void {
  const dragging = new AbortController();
  let last: MouseEvent | null = null;
  const timer = setInterval(() => last && onMove(last), TICK);
  function end(): void {
    dragging.abort();
    clearInterval(timer);
    onEnd?.();
  }
  addEventListener("mousemove", (event) => onMove((last = event)), dragging);
  addEventListener("mouseup", end, dragging);
  addEventListener("blur", end, dragging);
}
