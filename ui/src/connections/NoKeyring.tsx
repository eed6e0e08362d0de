import type { ReactNode } from "react";
import { Message } from "../components/Message";
import { Notice } from "../components/Notices";

/** Says why a secret cannot be kept. Its children are the buttons that offer another way. */
export function NoKeyring({ cause, children }: { cause: string; children: ReactNode }): ReactNode {
  return (
    <Notice tone="warning" title="No keyring is available">
      <p>Lakeshift never writes a secret to a file.</p>
      <details className="muted">
        <summary>Details</summary>
        <Message text={cause} />
      </details>
      <div className="row">{children}</div>
    </Notice>
  );
}
