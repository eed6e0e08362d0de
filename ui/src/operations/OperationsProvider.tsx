import { type ReactNode, useState } from "react";
import type { RunSelection } from "../api/types";
import { requiredContext } from "../components/context";
import { type Runner, useRunner } from "./useRunner";

export type PlannedFollowUp = "undo" | "cleanup" | "retry";

/** Something done to runs that have already happened. */
export type FollowUp =
  { action: PlannedFollowUp; selection: RunSelection } | { action: "resume"; operationId: string };

export const CLEAN_UP_ALL: FollowUp = { action: "cleanup", selection: { operation_id: null, tables: [] } };

interface Operations {
  /** Grows whenever a run ends, so that everything read before it is read again. */
  revision: number;
  wizardRunner: Runner;
  followUpRunner: Runner;
  /** The follow-up whose dialog is open. */
  followUp: FollowUp | null;
  /** While a follow-up runs, this shows that one instead. */
  openFollowUp: (followUp: FollowUp) => void;
  reopenFollowUp: () => void;
  closeFollowUp: () => void;
}

const [OperationsContext, useOperations] = requiredContext<Operations>("useOperations");
export { useOperations };

/** Lives above the screens, so that a run continues whichever is shown. */
export function OperationsProvider({ children }: { children: ReactNode }): ReactNode {
  const [revision, setRevision] = useState(0);
  const [followUp, setFollowUp] = useState<FollowUp | null>(null);
  const [open, setOpen] = useState(false);
  const wizardRunner = useRunner(() => setRevision((last) => last + 1));
  const followUpRunner = useRunner(() => {
    setRevision((last) => last + 1);
    // A result must be seen, even if its dialog was put away.
    setOpen(true);
  });

  const operations: Operations = {
    revision,
    wizardRunner,
    followUpRunner,
    followUp: open ? followUp : null,
    openFollowUp: (next) => {
      if (followUpRunner.state.phase !== "running") setFollowUp(next);
      followUpRunner.reset();
      setOpen(true);
    },
    reopenFollowUp: () => setOpen(true),
    closeFollowUp: () => setOpen(false),
  };
  return <OperationsContext value={operations}>{children}</OperationsContext>;
}
