import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { EngineStatement, Run, RunDetail, Verification } from "../api/types";
import { Copyable } from "../components/Copy";
import { Fact, Facts, type Figure, Figures } from "../components/Layout";
import { Message } from "../components/Message";
import { Notice, ProblemNotice } from "../components/Notices";
import { EngineStatements } from "../register/EngineStatements";
import { describeBackup, runMark, withoutOptions } from "../text/labels";
import { dateTime, duration, number } from "../text/quantities";
import { MaintenanceFacts } from "./MaintenanceFacts";
import { ActionFacts, ChangeFacts } from "./ObjectFacts";
import { FindingFacts, ImpactFacts, PlannedSteps, RecordedSteps, WriterOptions } from "./TaskFacts";

/** Everything that history knows about one run. */
export function RunView({ detail: { run, task, steps } }: { detail: RunDetail }): ReactNode {
  return (
    <>
      <RunOutcome run={run} />
      {run.is_pulled && (
        <Notice tone="neutral" title="Run on another machine">
          <p>This row came from the audit table. Its steps and its undo are on that machine.</p>
        </Notice>
      )}
      {task.verdict.state === "already" && <Notice tone="neutral" title={task.verdict.reason} />}
      <Facts>
        <ActionFacts task={task} />
        <MaintenanceFacts task={task} label="Its preview" />
        {(run.outcome === "dry_run" || (run.outcome === "converted" && run.backup !== "restored")) && (
          <WriterOptions task={task} />
        )}
        {run.dry_run ? (
          <PlannedSteps task={task} />
        ) : (
          <RecordedSteps steps={steps} ended={run.status !== "running"} />
        )}
        {run.backup && run.kind !== "register" && (
          <Fact label="Backup">{describeBackup(run.backup, run)}</Fact>
        )}
        <ImpactFacts task={task} />
        <FindingFacts task={task} except={run.problem?.code === "loss_not_accepted" ? "loss" : undefined} />
        <ChangeFacts task={task} />
        {run.workspace && (
          <Fact label={placeLabel(run.workspace)}>
            <Copyable text={run.workspace} what="where it ran" />
          </Fact>
        )}
        {run.is_audit_queued && (
          <Fact label="Audit table">
            Not written yet. The row is queued, and is sent when History is refreshed.
          </Fact>
        )}
        <Fact label="Run">
          By {run.run_by} on {dateTime(run.started_at)}, in {duration(run.duration_ms)}.
        </Fact>
        {run.approved_by && <Fact label="Approved by">{run.approved_by}</Fact>}
        {run.note && <Fact label="Ticket or note">{run.note}</Fact>}
        <Fact label="Operation">
          <Copyable text={run.operation_id} what="the operation id" />
        </Fact>
        {run.plan_digest && (
          <Fact label="Plan digest">
            <Copyable text={run.plan_digest} what="the plan digest" limit={24} />
          </Fact>
        )}
      </Facts>
    </>
  );
}

function placeLabel(place: string): string {
  if (/^(thrift|glue):/.test(place)) return "Metastore";
  return place.startsWith("http") ? "Workspace" : "Folder";
}

/** What went wrong, what is missing and what was verified. */
export function RunOutcome({ run }: { run: Run }): ReactNode {
  return (
    <>
      <RunProblem run={run} />
      <Unapplied run={run} />
      {run.verification && <Verified verification={run.verification} statements={run.register_with ?? []} />}
    </>
  );
}

function RunProblem({ run }: { run: Run }): ReactNode {
  const { problem, failed_step } = run;
  if (!problem) return null;
  const { label, tone } = runMark(run);
  return (
    <ProblemNotice
      problem={
        run.kind === "convert" ? problem : { ...problem, next_step: withoutOptions(problem.next_step) }
      }
      tone={tone}
      title={failed_step && problem.code !== "drifted" ? `${label} at “${failed_step}”` : label}
    />
  );
}

function Unapplied({ run: { unapplied, kind } }: { run: Run }): ReactNode {
  if (unapplied.length === 0) return null;
  return (
    <Notice
      tone="warning"
      title={kind === "convert" ? "Not carried over to the new table" : "Not carried over"}
    >
      {unapplied.map((warning) => (
        <p key={warning}>
          <Message text={warning} />
        </p>
      ))}
    </Notice>
  );
}

interface VerifiedProps {
  verification: Verification;
  statements: EngineStatement[];
}

function Verified({ verification, statements }: VerifiedProps): ReactNode {
  const figures: Figure[] = [
    verification.is_definition_only ? ["Compared", "Its definition"] : ["Rows", number(verification.rows)],
  ];
  if (verification.files !== null) figures.push(["Files", number(verification.files)]);
  if (verification.columns > 0) figures.push(["Columns", number(verification.columns)]);
  if (verification.rows_checksummed > 0)
    figures.push(["Rows checksummed", number(verification.rows_checksummed)]);
  return (
    <section className="verified" aria-label="Verification">
      <h3>
        <ShieldCheck className="tone-done" />
        Reopened and verified with {verification.reader}
      </h3>
      <Figures figures={figures} />
      {verification.metadata_location && (
        <div>
          <small>Iceberg metadata file</small>
          <Copyable text={verification.metadata_location} what="the metadata location" limit={80} />
        </div>
      )}
      <EngineStatements statements={statements} />
    </section>
  );
}
