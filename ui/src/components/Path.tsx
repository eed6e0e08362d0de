import type { ReactNode } from "react";

/** The last segment always shows, or this much of it. */
const LONGEST_TAIL = 16;

/** A path that gives way in its middle, to whatever width it has. */
export function Path({ path }: { path: string }): ReactNode {
  const characters = [...path];
  const separators = ["/", "\\"].map((separator) => characters.lastIndexOf(separator, -2));
  const cut = Math.max(0, ...separators, characters.length - LONGEST_TAIL);
  return (
    <code className="path" title={path}>
      <span className="clip">{characters.slice(0, cut).join("")}</span>
      <span>{characters.slice(cut).join("")}</span>
    </code>
  );
}
