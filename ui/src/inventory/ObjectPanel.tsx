import { CircleMinus, CirclePlus, X } from "lucide-react";
import { type ReactNode, useCallback, useLayoutEffect, useRef } from "react";
import { inventoryApi } from "../api/inventory";
import type { ObjectSelection } from "../api/types";
import { usePacedQuery } from "../api/usePacedQuery";
import { Button } from "../components/Button";
import { Facts } from "../components/Layout";
import { Loading, ProblemNotice } from "../components/Notices";
import { useCrawls } from "../crawl/CrawlProvider";
import { InspectButton } from "../inspector/TableLinks";
import { hiveTable } from "../inspector/tableRefs";
import { AccessFacts } from "./AccessFacts";
import { Assessment, UpgradeFacts } from "./Assessment";
import { DefinitionFacts, SourceFacts } from "./DefinitionFacts";
import { LinkFacts } from "./LinkFacts";
import { KindIcon, KINDS, ProviderBadge, RowStatus } from "./marks";
import type { Skipping } from "./SkipDialog";
import { UpgradeStateFacts } from "./UpgradeState";

interface ObjectPanelProps {
  connection: string;
  id: string;
  onSkip: (skipping: Skipping) => void;
  onOpen: (id: string) => void;
  onClose: () => void;
}

export function ObjectPanel({ connection, id, onSkip, onOpen, onClose }: ObjectPanelProps): ReactNode {
  const { revision, readDetails, workOf } = useCrawls();
  const {
    data: detail,
    problem,
    reload,
  } = usePacedQuery(
    useCallback(() => inventoryApi.detail(connection, id), [connection, id]),
    revision,
  );
  // The last object stays in view while the next one loads, and the buttons act on what is in view.
  const row = problem ? undefined : detail?.row;
  const selection: ObjectSelection = { by: "ids", ids: row ? [row.id] : [] };
  const isSkipped = row?.status === "skipped";
  const isPresent = row !== undefined && row.status !== "removed" && row.kind !== "cluster";

  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (article.current) article.current.scrollTop = 0;
  }, [row?.id]);
  function follow(linked: string): void {
    // The link is about to go, and would take the focus out of the panel.
    article.current?.focus();
    onOpen(linked);
  }

  return (
    <aside className="side-panel object-panel" aria-label="Object">
      <div className="toolbar">
        {row && <KindIcon kind={row.kind} />}
        <h2 className="caption grow">{row && KINDS[row.kind].label}</h2>
        {isPresent && row.kind !== "function" && row.status !== "upgraded" && (
          <Button
            variant="quiet"
            icon={isSkipped ? CirclePlus : CircleMinus}
            onPress={() => onSkip({ selection, skip: !isSkipped })}
          >
            {`${isSkipped ? "Unskip" : "Skip"} this ${row.kind}…`}
          </Button>
        )}
        <Button variant="quiet" icon={X} aria-label="Close the panel" onPress={onClose} />
      </div>
      {problem && <ProblemNotice problem={problem} onRetry={reload} />}
      {!detail && !problem && <Loading>Reading the object…</Loading>}
      {detail && row && (
        <article ref={article} className="detail" tabIndex={0} aria-label={row.name}>
          <header className="task-header">
            <div className="row wrap">
              <h2>{row.name}</h2>
              {row.format && <ProviderBadge provider={row.format} />}
              <InspectButton table={hiveTable(connection, row.kind, row.name)} name={row.name} />
              <span className="grow" />
              <RowStatus row={row} />
            </div>
            {detail.object.comment && <p className="comment">{detail.object.comment}</p>}
          </header>
          <Assessment detail={detail} />
          <Facts key={row.id}>
            <UpgradeStateFacts connection={connection} row={row} />
            <UpgradeFacts detail={detail} />
            <LinkFacts connection={connection} detail={detail} onOpen={follow} />
            <SourceFacts detail={detail} />
            <AccessFacts detail={detail}>
              {isPresent && (
                <button
                  className="link"
                  disabled={workOf(connection).details !== null}
                  onClick={() => readDetails(connection, selection)}
                >
                  {`Read grants${row.kind === "table" ? " and size" : ""} now`}
                </button>
              )}
            </AccessFacts>
            <DefinitionFacts object={detail.object} />
          </Facts>
        </article>
      )}
    </aside>
  );
}
