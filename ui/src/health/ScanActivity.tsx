import { CircleStop, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { Notice, ProblemNotice } from "../components/Notices";
import type { Mark } from "../text/labels";
import { count, number } from "../text/quantities";
import { type RunningScan, useHealth } from "./HealthProvider";

export function scanMark({ connection, place, progress, cancelling }: RunningScan): Mark {
  const what = place ?? connection;
  const label = cancelling
    ? "Cancelling the scan…"
    : progress
      ? `Checking ${what}: ${number(progress.done)} of ${count(progress.total, "table")}`
      : `Listing the tables of ${what}…`;
  return { tone: "running", label };
}

/** The scan that is under way, or what the last one came to if the list alone does not say it. */
export function ScanActivity(): ReactNode {
  const { running, ended, scan, cancel, dismiss } = useHealth();
  if (running) {
    const { progress, cancelling } = running;
    return (
      <div className="band scan-activity">
        <div className="grow">
          <strong role="status">{scanMark(running).label}</strong>
          <progress value={progress?.done ?? 0} max={progress?.total || 1} aria-label="Scan" />
        </div>
        <Button icon={CircleStop} isPending={cancelling} onPress={cancel}>
          Cancel scan
        </Button>
      </div>
    );
  }
  if (!ended) return null;
  const { connection, place, result, problem, wasCancelled } = ended;
  if (problem) {
    return (
      <ProblemNotice
        title={`The scan of ${place ?? connection} ${wasCancelled ? "was cancelled" : "failed"}`}
        tone={wasCancelled ? "warning" : "failed"}
        problem={problem}
        onRetry={() => scan(connection, place)}
      />
    );
  }
  if (!result || (place === null && result.not_reached === 0 && result.tally.checked > 0)) return null;
  const checked = `${count(result.tally.checked, "table")} in ${place ?? connection}`;
  const action =
    place === null ? (
      <Button variant="quiet" icon={X} aria-label="Dismiss" onPress={dismiss} />
    ) : (
      <Button onPress={dismiss}>Show all checked tables</Button>
    );
  return (
    <div className="flush-notice">
      {result.not_reached > 0 ? (
        <Notice tone="warning" title={`Cancelled after ${checked}`} actions={action}>
          <p>It did not reach {count(result.not_reached, "more table")}.</p>
        </Notice>
      ) : (
        <Notice
          tone="neutral"
          title={
            result.tally.checked > 0
              ? `Showing the ${checked}`
              : `No table was found in ${place ?? connection}`
          }
          actions={action}
        />
      )}
    </div>
  );
}
