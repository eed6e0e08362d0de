import { CloudDownload, CloudUpload, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Run } from "../api/types";
import { Route, StatusMark } from "../components/Badges";
import { type Column, Grid } from "../components/Grid";
import { attentionMark, verbOf } from "../text/labels";
import { duration, shortDateTime } from "../text/quantities";
import { RunLink } from "./RunLink";

function Note({ icon: Icon, text }: { icon: LucideIcon; text: string }): ReactNode {
  return (
    <span className="status muted" role="img" aria-label={text} title={text}>
      <Icon />
    </span>
  );
}

/** These stay when a run is open beside the list. */
const MAIN_COLUMNS: Column<Run>[] = [
  {
    header: "Started",
    width: "116px",
    cell: (run) => <time dateTime={run.started_at}>{shortDateTime(run.started_at)}</time>,
  },
  {
    header: "Object",
    width: "minmax(0, 2fr)",
    cell: (run) => (
      <>
        <code className="clip" title={run.workspace ? `${run.fqn} at ${run.workspace}` : run.fqn}>
          {run.name}
        </code>
        <RunLink run={run} />
        {run.is_pulled && <Note icon={CloudDownload} text="Run on another machine" />}
        {run.is_audit_queued && <Note icon={CloudUpload} text="Queued for the audit table" />}
      </>
    ),
  },
  { header: "Outcome", width: "148px", cell: (run) => <StatusMark mark={attentionMark(run)} /> },
];

const ALL_COLUMNS: Column<Run>[] = [
  ...MAIN_COLUMNS,
  { header: "Action", width: "76px", cell: (run) => verbOf(run) },
  { header: "Formats", width: "156px", cell: (run) => <Route of={run} /> },
  { header: "Took", width: "84px", numeric: true, cell: (run) => duration(run.duration_ms) },
  {
    header: "By",
    width: "minmax(0, 1fr)",
    cell: (run) => {
      const text = [run.run_by, run.note].filter(Boolean).join(" · ");
      return (
        <span className="clip muted" title={text}>
          {text}
        </span>
      );
    },
  },
];

interface RunListProps {
  runs: Run[];
  openRunId: string | null;
  onOpen: (runId: string) => void;
}

export function RunList({ runs, openRunId, onOpen }: RunListProps): ReactNode {
  const [cursorId, setCursorId] = useState(openRunId);
  const position = runs.findIndex((run) => run.run_id === (openRunId ?? cursorId));

  function activate(index: number): void {
    const runId = runs[index]?.run_id;
    if (!runId) return;
    setCursorId(runId);
    if (openRunId) onOpen(runId);
  }
  return (
    <Grid
      label="Runs"
      rows={runs}
      columns={openRunId ? MAIN_COLUMNS : ALL_COLUMNS}
      active={openRunId ? position : Math.max(0, position)}
      onActivate={activate}
      onPress={(run) => onOpen(run.run_id)}
      isSelected={(run) => run.run_id === openRunId}
    />
  );
}
