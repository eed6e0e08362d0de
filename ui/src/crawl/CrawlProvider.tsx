import { type ReactNode, useCallback, useState } from "react";
import { type CrawlListener, inventoryApi } from "../api/inventory";
import { toProblem } from "../api/problem";
import type { CrawlRequest, ObjectSelection } from "../api/types";
import { requiredContext } from "../components/context";
import { useAnnounce } from "../components/Toasts";
import { useWindowEvent } from "../components/useWindowEvent";
import { useOperations } from "../operations/OperationsProvider";
import { type ScopeCrawl, useScopeCrawl } from "./useScopeCrawl";
import { IDLE, type Job, type JobKind, PROGRESS_MILLISECONDS, type Work } from "./work";

interface Crawls {
  workOf: (connection: string) => Work;
  crawl: (connection: string, request: CrawlRequest) => void;
  readDetails: (connection: string, selection: ObjectSelection) => void;
  cancel: (connection: string) => void;
  dismissFailure: (connection: string) => void;
  /** The crawl of a group, or of all workspaces. */
  several: ScopeCrawl;
  /** Grows whenever an inventory may have changed. */
  revision: number;
  refresh: () => void;
  optionsShown: boolean;
  showOptions: (shown: boolean) => void;
}

const [CrawlContext, useCrawls] = requiredContext<Crawls>("useCrawls");
export { useCrawls };

/** Lives above the screens, so that a crawl goes on whichever screen or connection is in view. */
export function CrawlProvider({ children }: { children: ReactNode }): ReactNode {
  const announce = useAnnounce();
  const [works, setWorks] = useState<ReadonlyMap<string, Work>>(new Map());
  const [refreshes, setRefreshes] = useState(0);
  // A run changes the statuses.
  const revision = refreshes + useOperations().revision;
  const [optionsShown, showOptions] = useState(false);
  const refresh = useCallback(() => setRefreshes((last) => last + 1), []);
  // The command line writes to the same inventory.
  useWindowEvent("focus", refresh);

  const workOf = (connection: string): Work => works.get(connection) ?? IDLE;
  function update(connection: string, change: (work: Work) => Partial<Work>): void {
    setWorks((last) => {
      const work = last.get(connection) ?? IDLE;
      return new Map(last).set(connection, { ...work, ...change(work) });
    });
  }

  const several = useScopeCrawl(update, refresh);

  function follow(
    connection: string,
    kind: JobKind,
    start: (listener: CrawlListener) => Promise<unknown>,
  ): void {
    if (workOf(connection)[kind]) return;
    update(connection, () => ({ [kind]: { progress: null, cancelling: false }, failure: null }));
    let latest: Job["progress"] = null;
    let drawn: Job["progress"] = null;
    const timer = setInterval(() => {
      if (latest === drawn) return;
      if (latest?.phase !== drawn?.phase) refresh();
      const progress = (drawn = latest);
      update(connection, (work) => ({ [kind]: work[kind] && { ...work[kind], progress } }));
    }, PROGRESS_MILLISECONDS);

    start((progress) => (latest = progress))
      .catch((error) => update(connection, () => ({ failure: { of: kind, problem: toProblem(error) } })))
      .finally(() => {
        clearInterval(timer);
        update(connection, () => ({ [kind]: null }));
        refresh();
      });
  }

  function setCancelling(connection: string, cancelling: boolean): void {
    update(connection, ({ crawl, details }) => ({
      crawl: crawl && { ...crawl, cancelling },
      details: details && { ...details, cancelling },
    }));
  }
  async function cancel(connection: string): Promise<null> {
    setCancelling(connection, true);
    try {
      return await inventoryApi.cancelCrawl(connection);
    } catch (error) {
      setCancelling(connection, false);
      throw error;
    }
  }

  const crawls: Crawls = {
    workOf,
    crawl: (connection, request) => {
      update(connection, () => ({ request, isOfSeveral: false }));
      follow(connection, "crawl", (listener) => inventoryApi.crawl(connection, request, listener));
    },
    readDetails: (connection, selection) =>
      follow(connection, "details", (listener) => inventoryApi.readDetails(connection, selection, listener)),
    cancel: (connection) => announce(cancel(connection)),
    dismissFailure: (connection) => update(connection, () => ({ failure: null })),
    several,
    revision,
    refresh,
    optionsShown,
    showOptions,
  };
  return <CrawlContext value={crawls}>{children}</CrawlContext>;
}
