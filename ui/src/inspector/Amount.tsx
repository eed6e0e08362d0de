import type { ReactNode } from "react";
import { number } from "../text/quantities";

/** A figure in a column. One that is not recorded must not read as zero. */
export function Amount({
  of,
  as = number,
}: {
  of: number | null;
  as?: (value: number) => string;
}): ReactNode {
  if (of !== null) return as(of);
  return (
    <span className="muted" role="img" aria-label="Unknown" title="Unknown">
      –
    </span>
  );
}
