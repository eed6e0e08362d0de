import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { toProblem } from "../api/problem";
import type { Problem } from "../api/types";
import { Button } from "./Button";
import { requiredContext } from "./context";
import { Notice, ProblemNotice } from "./Notices";

/** Shows what became of work that has no place of its own on screen: the text it gives, or its problem. */
type Announce = (work: Promise<string | null>) => void;

const [ToastContext, useAnnounce] = requiredContext<Announce>("useAnnounce");
export { useAnnounce };

export function ToastProvider({ children }: { children: ReactNode }): ReactNode {
  const [toast, setToast] = useState<string | Problem | null>(null);
  useEffect(() => {
    // A problem stays until it is dismissed.
    if (typeof toast !== "string") return;
    const timer = setTimeout(() => setToast(null), 5000);
    return () => clearTimeout(timer);
  }, [toast]);

  const announce: Announce = (work) => void work.catch(toProblem).then(setToast);
  return (
    <ToastContext value={announce}>
      {children}
      {toast && (
        <div className="toast">
          {typeof toast === "string" ? (
            <Notice tone="done" title={toast} />
          ) : (
            <ProblemNotice problem={toast} />
          )}
          <Button variant="quiet" icon={X} aria-label="Dismiss" onPress={() => setToast(null)} />
        </div>
      )}
    </ToastContext>
  );
}
