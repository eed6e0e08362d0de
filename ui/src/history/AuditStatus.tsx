import type { ReactNode } from "react";
import type { HistorySync } from "../api/types";
import type { Query } from "../api/useQuery";
import { ToneIcon } from "../components/Badges";
import { Message } from "../components/Message";
import type { Tone } from "../text/labels";
import { count } from "../text/quantities";

function linesOf({ data, problem, loading }: Query<HistorySync>): [Tone, string][] {
  if (loading) return [["running", "Exchanging runs with the audit tables…"]];
  const problems = problem ? [problem] : (data?.problems ?? []);
  const lines = problems.map(({ message, next_step }): [Tone, string] => [
    "warning",
    `${message}. ${next_step}`,
  ]);
  if (problem || !data) return lines;
  for (const name of data.asleep) {
    lines.push([
      "neutral",
      `The warehouse of ${name} is not running. Refresh starts it, to read the audit tables.`,
    ]);
  }
  if (data.queued > 0) lines.push(["waiting", `${count(data.queued, "run")} queued for the audit tables.`]);
  if (lines.length > 0) return lines;
  return [
    [
      "done",
      `Up to date with the audit tables${data.pulled > 0 ? `: ${count(data.pulled, "new run")}` : ""}.`,
    ],
  ];
}

/** Never an alert: the list beside it is whole for this machine, whatever became of the exchange. */
export function AuditStatus({ sync }: { sync: Query<HistorySync> }): ReactNode {
  return (
    <div className="audit-status" role="status" aria-label="Audit tables">
      {linesOf(sync).map(([tone, text]) => (
        <small key={text} className="finding">
          <ToneIcon tone={tone} />
          <Message text={text} />
        </small>
      ))}
    </div>
  );
}
