import { type ReactNode, useState } from "react";
import { number } from "../text/quantities";

interface CappedProps<T> {
  items: readonly T[];
  /** How many are drawn at first. */
  limit: number;
  children: (shown: readonly T[]) => ReactNode;
}

const STEP = 500;

/** Draws the beginning of a list that is usually short but can hold thousands, and more on request. */
export function Capped<T>({ items, limit, children }: CappedProps<T>): ReactNode {
  const [shown, setShown] = useState(limit);
  const left = items.length - shown;
  return (
    <>
      {children(items.slice(0, shown))}
      {left > 0 && (
        <button type="button" className="link more" onClick={() => setShown(shown + STEP)}>
          {left > STEP ? `Show ${STEP} more of ${number(left)}` : `Show ${left} more`}
        </button>
      )}
    </>
  );
}
