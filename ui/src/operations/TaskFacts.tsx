/** The parts of a task that review, progress and history all show. Each goes inside `Facts`. */

import type { ReactNode } from "react";
import type { FindingKind, Impact, Progress, StepRecord, Task } from "../api/types";
import { ToneIcon } from "../components/Badges";
import { CopyButton } from "../components/Copy";
import { Fact } from "../components/Layout";
import { Message } from "../components/Message";
import { Statement } from "../components/Statement";
import { Explained, explainedInTurn } from "../glossary/Explained";
import { OUTCOMES, STEP_STATES, strategyOf } from "../text/labels";
import { bytes, count, duration, number } from "../text/quantities";
import { sparkOptions } from "./sparkOptions";

export function ImpactFacts({ task }: { task: Task }): ReactNode {
  const { impact } = task;
  const strategy = strategyOf(task);
  return (
    <>
      {strategy && (
        <Fact label="Strategy">
          <p>
            <strong>
              <Explained text={strategy.label} />.
            </strong>{" "}
            <Explained text={strategy.meaning} />
          </p>
        </Fact>
      )}
      {impact && (
        <Fact label="Data">
          <DataImpact impact={impact} />
        </Fact>
      )}
    </>
  );
}

function DataImpact({ impact }: { impact: Impact }): ReactNode {
  const files = [
    impact.files_kept > 0 && `${count(impact.files_kept, "file")} kept in place`,
    impact.files_moved > 0 && `${count(impact.files_moved, "file")} moved`,
    impact.files_rewritten > 0
      ? `${count(impact.files_rewritten, "file")} rewritten (${bytes(impact.bytes_to_rewrite)})`
      : "nothing rewritten",
  ];
  return (
    <>
      <p>
        {count(impact.rows, "row")} in {bytes(impact.bytes)}: {files.filter(Boolean).join(", ")}.
      </p>
      {impact.partitions.length > 0 && (
        <p>
          Partitioned by <code>{impact.partitions.map((column) => column.name).join(", ")}</code>.
        </p>
      )}
      {impact.rewrites.map((group) => (
        <details key={group.reason}>
          <summary>
            {count(group.files, "file")}, {bytes(group.bytes)}: <Message text={group.reason} />
          </summary>
          <pre tabIndex={0}>
            {group.paths.join("\n")}
            {group.files > group.paths.length && `\nand ${number(group.files - group.paths.length)} more`}
          </pre>
        </details>
      ))}
    </>
  );
}

export function WriterOptions({ task }: { task: Task }): ReactNode {
  const lines = sparkOptions(task.impact?.writer_options ?? {});
  if (!lines) return null;
  return (
    <Fact label="Write with">
      <p>
        Give Spark these options to go on writing the table, with <code>format("hudi")</code> and{" "}
        <code>mode("append")</code>.
      </p>
      <div className="statement writer-options">
        <pre>
          {lines.split("\n").map((line) => (
            <span key={line}>{line}</span>
          ))}
        </pre>
        <CopyButton text={lines} label="Copy the writer options" />
      </div>
    </Fact>
  );
}

const FINDINGS: Record<FindingKind, string> = {
  loss: "What is lost",
  readers: "Readers",
  warning: "Warnings",
  note: "Notes",
};

export function findingsOf(task: Task, kind: FindingKind): string[] {
  return task.findings.filter((finding) => finding.kind === kind).map((finding) => finding.message);
}

export function FindingFacts({ task, except }: { task: Task; except?: FindingKind }): ReactNode {
  return (Object.keys(FINDINGS) as FindingKind[]).map((kind) => {
    const messages = findingsOf(task, kind);
    if (kind === except || messages.length === 0) return null;
    return (
      <Fact key={kind} label={FINDINGS[kind]}>
        {explainedInTurn(messages).map((message, index) => (
          <p key={index} className="finding">
            {(kind === "loss" || kind === "warning") && <ToneIcon tone="warning" />}
            {message}
          </p>
        ))}
      </Fact>
    );
  });
}

export function PlannedSteps({ task }: { task: Task }): ReactNode {
  if (task.steps.length === 0) return null;
  return (
    <Fact label="Steps">
      <ol className="steps planned">
        {task.steps.map((step, index) => (
          <li key={index}>
            <div className="grow">
              {step.label}
              {step.sql && <Statement label={step.label} sql={step.sql} />}
            </div>
          </li>
        ))}
      </ol>
    </Fact>
  );
}

interface RecordedStepsProps {
  steps: StepRecord[];
  within?: Progress | null;
  /** A step that was started and never finished is then no longer under way. */
  ended?: boolean;
}

export function RecordedSteps({ steps, within, ended }: RecordedStepsProps): ReactNode {
  if (steps.length === 0) return null;
  const marks = ended ? { ...STEP_STATES, started: OUTCOMES.interrupted } : STEP_STATES;
  return (
    <Fact label="Steps">
      <ol className="steps">
        {steps.map(({ label, sql, state, duration_ms }, index) => (
          <li key={index}>
            <ToneIcon tone={marks[state].tone} />
            {sql ? (
              <details className="grow">
                <summary>
                  {label} <span className="badge muted">SQL</span>
                </summary>
                <Statement label={label} sql={sql} />
              </details>
            ) : (
              <span className="grow">{label}</span>
            )}
            <small>
              {state === "started" && within
                ? `${number(within.done)} of ${number(within.total)}`
                : marks[state].label}
              {duration_ms !== null && ` · ${duration(duration_ms)}`}
            </small>
          </li>
        ))}
      </ol>
    </Fact>
  );
}
