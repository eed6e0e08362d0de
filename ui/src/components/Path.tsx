import type { ReactNode } from "react";

/** How much of a path's end always shows. */
const TAIL = 14;

/** A path that gives way in its middle, to whatever width it has. */
export function Path({ path }: { path: string }): ReactNode {
  const characters = [...path];
  return (
    <code className="path" title={path}>
      <span className="clip">{characters.slice(0, -TAIL).join("")}</span>
      <span>{characters.slice(-TAIL).join("")}</span>
    </code>
  );
}
