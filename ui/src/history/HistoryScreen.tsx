import { ChevronLeft, ChevronRight, History, RefreshCw, SearchX, Trash2 } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { api } from "../api/commands";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { ExportMenu } from "../components/ExportMenu";
import { Footer, Screen, Stage } from "../components/Layout";
import { Empty, Loading, ProblemNotice } from "../components/Notices";
import { useWindowEvent } from "../components/useWindowEvent";
import { CLEAN_UP_ALL, useOperations } from "../operations/OperationsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { count, number } from "../text/quantities";
import { AuditStatus } from "./AuditStatus";
import { FilterBar, isFiltered } from "./FilterBar";
import { RunList } from "./RunList";
import { RunPanel } from "./RunPanel";
import { useAuditSync } from "./useAuditSync";

const PAGE_SIZE = 100;

export function HistoryScreen(): ReactNode {
  const { historyView: view, showHistory } = useNavigation();
  const { revision, openFollowUp } = useOperations();
  const { filter, page, openRunId } = view;
  const offset = page * PAGE_SIZE;
  const { data, problem, loading, reload } = useQuery(
    useCallback(() => api.history({ ...filter, limit: PAGE_SIZE, offset }), [filter, offset]),
    revision,
  );
  const sync = useAuditSync(reload);
  // The command line writes to the same history.
  useWindowEvent("focus", reload);

  const total = data?.total ?? 0;
  const paged = total > PAGE_SIZE;
  const range = paged ? `${number(offset + 1)}–${number(Math.min(offset + PAGE_SIZE, total))} of ` : "";
  const tools = (
    <div className="row">
      {sync ? (
        <Button icon={RefreshCw} isPending={sync.loading} onPress={sync.reload}>
          Refresh
        </Button>
      ) : (
        <Button icon={RefreshCw} aria-label="Read history again" isPending={loading} onPress={reload} />
      )}
      <Button icon={Trash2} onPress={() => openFollowUp(CLEAN_UP_ALL)}>
        Clean up backups…
      </Button>
      <ExportMenu noun="run" total={total} onExport={(format) => api.exportHistory(filter, format)} />
    </div>
  );
  const turnTo = (next: number) => () => showHistory({ filter, page: next });
  const open = (runId: string | null): void => showHistory({ ...view, openRunId: runId });

  return (
    <Screen title="History" tools={tools}>
      <Stage label="Runs">
        <FilterBar filter={filter} onChange={(next) => showHistory({ filter: next })} />
        {problem && <ProblemNotice title="History could not be read" problem={problem} onRetry={reload} />}
        <div className="history" onKeyDown={(event) => event.key === "Escape" && open(null)}>
          {!data && loading && <Loading>Reading history…</Loading>}
          {data && total === 0 && !problem && <NoRuns filtered={isFiltered(filter)} />}
          {data && total > 0 && <RunList key={page} runs={data.rows} openRunId={openRunId} onOpen={open} />}
          {openRunId && <RunPanel runId={openRunId} listed={data} onClose={() => open(null)} />}
        </div>
        {sync && <AuditStatus sync={sync} />}
        <Footer
          start={
            <span role="status" className="muted">
              {data && range + count(total, "run")}
            </span>
          }
        >
          {(paged || page > 0) && (
            <>
              <Button icon={ChevronLeft} isDisabled={page === 0} onPress={turnTo(page - 1)}>
                Newer
              </Button>
              <Button isDisabled={offset + PAGE_SIZE >= total} onPress={turnTo(page + 1)}>
                Older <ChevronRight />
              </Button>
            </>
          )}
        </Footer>
      </Stage>
    </Screen>
  );
}

function NoRuns({ filtered }: { filtered: boolean }): ReactNode {
  const { goTo, showHistory } = useNavigation();
  return filtered ? (
    <Empty
      icon={SearchX}
      title="No runs match"
      action={<Button onPress={() => showHistory({})}>Show all runs</Button>}
    >
      No run in history fits all of these filters.
    </Empty>
  ) : (
    <Empty
      icon={History}
      title="No runs yet"
      action={<Button onPress={() => goTo("convert")}>Convert a table</Button>}
    >
      Every upgrade, conversion, dry run and undo is recorded here, from the app and from the command line.
    </Empty>
  );
}
