import { useEffect } from "react";

/** Calls `listener` whenever the user leaves the window ("blur") or comes back to it ("focus"). */
export function useWindowEvent(event: "blur" | "focus", listener: () => void): void {
  useEffect(() => {
    addEventListener(event, listener);
    return () => removeEventListener(event, listener);
  }, [event, listener]);
}
