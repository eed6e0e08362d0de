import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import type { Confirmation, Review, Task } from "../api/types";
import { Route, StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Field, TextInput } from "../components/Fields";
import { Figures, Stage } from "../components/Layout";
import { TableLink } from "../inspector/TableLinks";
import { useTaskTable } from "../inspector/taskTables";
import { ApprovalFields, ApproveButton, useApproval } from "../operations/Approval";
import { leftOut, planFigures, readyTasks } from "../operations/summaries";
import { findingsOf } from "../operations/TaskFacts";
import { isRefresh, strategyOf } from "../text/labels";
import { count } from "../text/quantities";
import { useWizard } from "./WizardProvider";

const TABLES_LISTED = 6;

export function ConfirmStage({
  review,
  confirmation,
}: {
  review: Review;
  confirmation: Confirmation;
}): ReactNode {
  const { savedPlan, note, approvedBy, change, run } = useWizard();
  const taskTable = useTaskTable();
  const draft = useApproval(confirmation);
  const withoutUndo = new Set(confirmation.without_undo);
  const lacksUndo = (task: Task): boolean => withoutUndo.has(task.fqn);
  // What cannot be taken back must not be among the tables left unlisted.
  const ready = readyTasks(review.plan).sort((a, b) => Number(lacksUndo(b)) - Number(lacksUndo(a)));
  const skipped = leftOut(review.plan);

  return (
    <Stage label="Confirm">
      <div className="centered confirm">
        <h2>{confirmation.question}</h2>
        <div className="card">
          <Figures figures={planFigures(review.plan)} />
          <ul>
            {ready.slice(0, TABLES_LISTED).map((task) => (
              <li key={task.fqn} className="row">
                <span className="clip grow">
                  <TableLink table={taskTable(task)} name={task.name} />
                </span>
                {lacksUndo(task) && <StatusMark mark={{ tone: "failed", label: "No undo" }} />}
                {findingsOf(task, "loss").length > 0 && (
                  <StatusMark mark={{ tone: "warning", label: "Loss accepted" }} />
                )}
                <small>{isRefresh(task) ? "Refresh" : strategyOf(task)?.label}</small>
                <Route of={task} />
              </li>
            ))}
          </ul>
          {ready.length > TABLES_LISTED && (
            <small>and {count(ready.length - TABLES_LISTED, "more table")}</small>
          )}
          {skipped && <StatusMark mark={skipped} />}
        </div>
        <ApprovalFields plan={review.plan} draft={draft} />
        <Field label="Ticket or note for History (optional)">
          <TextInput name="note" value={note} onChange={(text) => change({ note: text })} />
        </Field>
        {savedPlan && (
          <Field label="Approved by (optional)">
            <TextInput
              name="approved-by"
              value={approvedBy}
              onChange={(text) => change({ approvedBy: text })}
            />
          </Field>
        )}
        {/* Not where Continue was, so that a double click cannot confirm. */}
        <div className="row">
          <Button icon={ArrowLeft} onPress={() => change({ confirming: null })}>
            Back
          </Button>
          <ApproveButton
            plan={review.plan}
            draft={draft}
            onApprove={(approval) => run(review, "apply", approval)}
          />
        </div>
      </div>
    </Stage>
  );
}
