import { type ReactNode, useState } from "react";
import type { Approval, Confirmation, Plan } from "../api/types";
import { Button } from "../components/Button";
import { Field, TextInput } from "../components/Fields";
import { Notice } from "../components/Notices";
import { kindOf } from "../text/labels";
import { countTasks, readyTasks } from "./summaries";

interface ApprovalDraft {
  confirmation: Confirmation;
  typed: string;
  setTyped: (typed: string) => void;
  /** Null until the phrase, if there is one, has been typed. */
  approval: Approval | null;
}

export function useApproval(confirmation: Confirmation): ApprovalDraft {
  const [typed, setTyped] = useState("");
  const { phrase } = confirmation;
  const approval = phrase === null ? { phrase } : typed.trim() === phrase.trim() ? { phrase: typed } : null;
  return { confirmation, typed, setTyped, approval };
}

/** These are in no form, so that Enter in a field never starts a run. */
export function ApprovalFields({ plan, draft }: { plan: Plan; draft: ApprovalDraft }): ReactNode {
  const { reminder, phrase } = draft.confirmation;
  const isHarmless =
    ["retry", "alias", "register"].includes(plan.kind) || (plan.kind === "maintain" && phrase === null);
  const prompt = (
    <>
      This deletes data for good. Type <code className="phrase">{phrase}</code> to confirm.
    </>
  );
  return (
    <>
      <Notice tone={isHarmless ? "neutral" : "warning"} title={reminder} />
      {phrase !== null && (
        <Field label={prompt}>
          <TextInput className="mono" name="phrase" value={draft.typed} onChange={draft.setTyped} />
        </Field>
      )}
    </>
  );
}

interface ApproveButtonProps {
  plan: Plan;
  draft: ApprovalDraft;
  onApprove: (approval: Approval) => void;
}

export function ApproveButton({
  plan,
  draft: { confirmation, approval },
  onApprove,
}: ApproveButtonProps): ReactNode {
  return (
    <Button
      variant={confirmation.phrase === null ? "primary" : "danger"}
      isDisabled={approval === null}
      onPress={() => approval && onApprove(approval)}
    >
      {`${kindOf(plan.kind, plan.tasks).verb} ${countTasks(readyTasks(plan))}`}
    </Button>
  );
}

export function NoteInput({ note, onChange }: { note: string; onChange: (note: string) => void }): ReactNode {
  const label = "Ticket or note (optional)";
  return (
    <TextInput className="note" aria-label={label} placeholder={label} value={note} onChange={onChange} />
  );
}
