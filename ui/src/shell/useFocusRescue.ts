import { useEffect } from "react";
import { topDialog } from "./shortcuts";

/** Without a dialog, the first of these that exists takes a focus that has nowhere to go. */
const REFUGES = ["main [role=grid]", "main .stage"];

function rescue(): void {
  if (document.activeElement !== document.body) return;
  const refuge =
    topDialog() ?? REFUGES.map((selector) => document.querySelector<HTMLElement>(selector)).find(Boolean);
  refuge?.focus({ preventScroll: true });
}

/** A control that goes away when pressed drops the focus, and arrows and Escape would then do nothing. */
export function useFocusRescue(): void {
  useEffect(() => {
    let frame = 0;
    // A dialog that closes takes one frame to hand the focus back, so wait two after the latest change.
    const observer = new MutationObserver(() => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => (frame = requestAnimationFrame(rescue)));
    });
    observer.observe(document.body, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);
}
