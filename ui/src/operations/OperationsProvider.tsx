import { type ReactNode, useCallback, useState } from "react";
import type {
  MaintenanceAction,
  MaintenanceRequest,
  MoveRequest,
  ObjectSelection,
  RegisterRequest,
  RevertRequest,
  Review,
  RunSelection,
  VerifyRequest,
} from "../api/types";
import { requiredContext } from "../components/context";
import type { GroupFollowUp } from "../workspaces/upgrade/followUp";
import { type Runner, useRunner } from "./useRunner";
import { useRunsElsewhere } from "./useRunsElsewhere";

export type PlannedFollowUp = "undo" | "cleanup" | "retry";

/** An operation that is reviewed and followed in a dialog. It holds the choices, so that a dry run loses none. */
export type FollowUp =
  | { action: PlannedFollowUp; selection: RunSelection }
  | { action: "resume"; operationId: string }
  | { action: "saved"; review: Review }
  | VerifyFollowUp
  | RevertFollowUp
  | MoveFollowUp
  | MaintenanceFollowUp
  | RegisterFollowUp
  | GroupFollowUp;

export interface VerifyFollowUp {
  action: "verify";
  connection: string;
  request: VerifyRequest;
}

export interface RevertFollowUp {
  action: "revert";
  connection: string;
  request: RevertRequest;
  /** It was opened on a selection, and so offers no other scope. */
  isScoped: boolean;
}

export interface MoveFollowUp {
  action: "move";
  connection: string;
  request: MoveRequest;
  reviewing: boolean;
}

export interface MaintenanceFollowUp {
  action: "maintain";
  request: MaintenanceRequest;
  /** The retention as it was typed. */
  hoursText: string;
  /** The vacuum that waits for this change of retention. */
  afterwards?: MaintenanceFollowUp;
}

export interface RegisterFollowUp {
  action: "register";
  request: RegisterRequest;
  /** It can be entered as Delta or as Iceberg. */
  isUniform: boolean;
}

export function maintenanceOf(connection: string | null, table: string, action: MaintenanceAction): FollowUp {
  const request = { connection, tables: [table], action, retain_hours: null, accept_short_retention: false };
  return { action: "maintain", request, hoursText: "" };
}

/** Without a selection, these take all that is upgraded. */
export function verificationOf(connection: string, selection: ObjectSelection | null = null): FollowUp {
  return { action: "verify", connection, request: { selection, verify: "standard" } };
}

export function revertOf(connection: string, selection: ObjectSelection | null = null): FollowUp {
  const request = { selection, delete_managed: false };
  return { action: "revert", connection, request, isScoped: selection !== null };
}

export function moveIn(connection: string, as_alias: boolean): FollowUp {
  const request = { from: "", to: "", names: [], as_alias, accept_widening: false, accept_loss: false };
  return { action: "move", connection, request, reviewing: false };
}

export const CLEAN_UP_ALL: FollowUp = { action: "cleanup", selection: { operation_id: null, tables: [] } };

interface Operations {
  /** Grows whenever a run ends, so that everything read before it is read again. */
  revision: number;
  wizardRunner: Runner;
  upgradeRunner: Runner;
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
  const revise = useCallback(() => setRevision((last) => last + 1), []);
  useRunsElsewhere(revise);
  const wizardRunner = useRunner(revise);
  const upgradeRunner = useRunner(revise);
  const followUpRunner = useRunner(() => {
    revise();
    // A result must be seen, even if its dialog was put away.
    setOpen(true);
  });

  const operations: Operations = {
    revision,
    wizardRunner,
    upgradeRunner,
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
