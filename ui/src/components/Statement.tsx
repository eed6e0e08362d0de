import type { ReactNode } from "react";
import { CopyButton } from "./Copy";

export function Statement({ label, sql }: { label: string; sql: string }): ReactNode {
  return (
    <div className="statement">
      <pre tabIndex={0}>{sql}</pre>
      <CopyButton text={sql} label={`Copy the statement: ${label}`} />
    </div>
  );
}
