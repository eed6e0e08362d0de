import { type ReactNode, useState } from "react";
import type { Confirmation, Review } from "../api/types";
import { Button } from "../components/Button";
import { Footer } from "../components/Layout";
import { ApprovalFields, ApproveButton, NoteInput, useApproval } from "./Approval";
import { useOperations } from "./OperationsProvider";

/** The foot of a follow-up's preview, which runs it. */
export function Approve({ review, confirmation }: { review: Review; confirmation: Confirmation }): ReactNode {
  const { followUpRunner, closeFollowUp } = useOperations();
  const draft = useApproval(confirmation);
  const [note, setNote] = useState("");
  return (
    <>
      <div className="approval stack">
        <h3>{confirmation.question}</h3>
        <ApprovalFields plan={review.plan} draft={draft} />
      </div>
      <Footer start={<NoteInput note={note} onChange={setNote} />}>
        <Button onPress={closeFollowUp}>Cancel</Button>
        <ApproveButton
          plan={review.plan}
          draft={draft}
          onApprove={(approval) =>
            followUpRunner.run(review, {
              mode: "apply",
              approval,
              note: note.trim() || null,
              approved_by: null,
            })
          }
        />
      </Footer>
    </>
  );
}
