import { ArrowLeft } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Confirmation, Review } from "../api/types";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Field, TextInput } from "../components/Fields";
import { Figures, Stage } from "../components/Layout";
import { ApprovalFields, ApproveButton, useApproval } from "./Approval";
import { StopTimeField, useStopTime } from "./StopTime";
import { actionCounts, leftOut, planFigures } from "./summaries";
import type { Runner } from "./useRunner";

/** The caller keeps these, so that Back does not lose them. */
export interface RunNotes {
  note: string;
  stopText: string;
}

export const NO_NOTES: RunNotes = { note: "", stopText: "" };

interface ConfirmPlanProps {
  review: Review;
  confirmation: Confirmation;
  /** It came from a file, so someone else may have approved it. */
  isSaved?: boolean;
  notes: RunNotes;
  onNotes: (notes: RunNotes) => void;
  onRun: Runner["run"];
  onBack: () => void;
}

/** The last look at a plan for a catalog's objects, or for a registration. */
export function ConfirmPlan(props: ConfirmPlanProps): ReactNode {
  const { review, confirmation, isSaved, notes, onNotes, onRun, onBack } = props;
  const { plan } = review;
  const draft = useApproval(confirmation);
  const stop = useStopTime(notes.stopText, (stopText) => onNotes({ ...notes, stopText }));
  const [approvedBy, setApprovedBy] = useState("");
  const isRegistration = plan.kind === "register";
  const skipped = leftOut(plan);

  return (
    <Stage label="Confirm">
      <div className="centered confirm">
        <h2>{confirmation.question}</h2>
        <div className="card">
          <div className="row spread">
            <Figures figures={planFigures(plan)} />
            {skipped && <StatusMark mark={skipped} />}
          </div>
          <ul className="action-counts">
            {actionCounts(plan).map(([action, subjects]) => (
              <li key={action}>
                {action} <span className="muted">{subjects}</span>
              </li>
            ))}
            {isRegistration &&
              plan.tasks
                .flatMap(({ steps }) => steps)
                .map(({ label }) => (
                  <li key={label} className="wide">
                    {label}
                  </li>
                ))}
          </ul>
        </div>
        <ApprovalFields plan={plan} draft={draft} />
        <div className="field-pair">
          <Field label="Ticket or note for History (optional)">
            <TextInput name="note" value={notes.note} onChange={(note) => onNotes({ ...notes, note })} />
          </Field>
          {!isRegistration && <StopTimeField stop={stop} />}
          {isSaved && (
            <Field label="Approved by (optional)">
              <TextInput name="approved-by" value={approvedBy} onChange={setApprovedBy} />
            </Field>
          )}
        </div>
        {/* Not where Continue was, so that a double click cannot confirm. */}
        <div className="row">
          <Button icon={ArrowLeft} onPress={onBack}>
            Back
          </Button>
          <ApproveButton
            plan={plan}
            draft={stop.isUsable ? draft : { ...draft, approval: null }}
            onApprove={(approval) => {
              const given = { note: notes.note.trim() || null, approved_by: approvedBy.trim() || null };
              onRun(review, { mode: "apply", approval, ...given }, stop.at);
            }}
          />
        </div>
      </div>
    </Stage>
  );
}
