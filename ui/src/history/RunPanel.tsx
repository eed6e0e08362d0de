import { ListFilter, X } from "lucide-react";
import { type ReactNode, useCallback, useEffect } from "react";
import { api } from "../api/commands";
import type { HistoryPage } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { Loading, ProblemNotice } from "../components/Notices";
import { useConnections } from "../connections/ConnectionsProvider";
import { detailTable } from "../inspector/tableRefs";
import { RunActions, UndoBatchButton } from "../operations/RunActions";
import { RunView } from "../operations/RunView";
import { TaskHeader } from "../operations/TaskBrowser";
import { useNavigation } from "../shell/NavigationProvider";
import { attentionMark, verbOf } from "../text/labels";

interface RunPanelProps {
  runId: string;
  /** The page beside the panel. The run is read again whenever that is. */
  listed: HistoryPage | undefined;
  onClose: () => void;
}

export function RunPanel({ runId, listed, onClose }: RunPanelProps): ReactNode {
  const { showHistory } = useNavigation();
  const { data, problem, reload } = useQuery(useCallback(() => api.runDetail(runId), [runId]));
  useEffect(reload, [reload, listed]);
  // Another run's buttons must not linger while this one loads.
  const detail = data?.run.run_id === runId ? data : undefined;
  const operationId = detail?.run.operation_id;
  const { all } = useConnections();
  const undoable = listed?.rows.filter((run) => run.operation_id === operationId && run.can_undo) ?? [];

  return (
    <aside className="side-panel" aria-label="Run">
      <div className="toolbar">
        <h2 className="caption grow">{detail && verbOf(detail.run)}</h2>
        {operationId && (
          <Button
            variant="quiet"
            icon={ListFilter}
            onPress={() => showHistory({ filter: { operation_id: operationId }, openRunId: runId })}
          >
            Show operation
          </Button>
        )}
        <Button variant="quiet" icon={X} aria-label="Close run" onPress={onClose} />
      </div>
      {problem && <ProblemNotice problem={problem} onRetry={reload} />}
      {!detail && !problem && <Loading>Reading the run…</Loading>}
      {detail && (
        <article className="detail" tabIndex={0} aria-label={detail.run.name}>
          <TaskHeader task={detail.task} mark={attentionMark(detail.run)} table={detailTable(detail, all)} />
          <RunActions run={detail.run}>
            {undoable.length > 1 && <UndoBatchButton operationId={detail.run.operation_id} />}
          </RunActions>
          <RunView detail={detail} />
        </article>
      )}
    </aside>
  );
}
