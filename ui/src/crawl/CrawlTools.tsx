import { Info, KeyRound, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CrawlSummary, WideGrants } from "../api/types";
import { Age } from "../components/Age";
import { Button } from "../components/Button";
import { WideGrantsDialog } from "../inventory/Grants";
import { count } from "../text/quantities";
import { useCrawls } from "./CrawlProvider";
import { CrawlReport } from "./CrawlReport";

interface CrawlToolsProps {
  summary: CrawlSummary;
  wideGrants: WideGrants[];
  isCrawling: boolean;
}

/** What belongs to the crawl as a whole, and so to no row. */
export function CrawlTools({ summary, wideGrants, isCrawling }: CrawlToolsProps): ReactNode {
  const { showOptions } = useCrawls();
  const [dialog, setDialog] = useState<"report" | "grants" | null>(null);
  const close = (): void => setDialog(null);
  const { finished_at: finishedAt, gaps } = summary;
  return (
    <div className="row">
      {finishedAt && !isCrawling && (
        <small>
          Crawled <Age of={finishedAt} />
        </small>
      )}
      <Button variant="quiet" icon={Info} onPress={() => setDialog("report")}>
        Report {gaps.length > 0 && <span className="badge tone-warning">{count(gaps.length, "gap")}</span>}
      </Button>
      {wideGrants.length > 0 && (
        <Button variant="quiet" icon={KeyRound} onPress={() => setDialog("grants")}>
          Catalog grants
        </Button>
      )}
      <Button icon={RefreshCw} isDisabled={isCrawling} onPress={() => showOptions(true)}>
        Crawl again…
      </Button>
      {dialog === "report" && <CrawlReport summary={summary} onClose={close} />}
      {dialog === "grants" && <WideGrantsDialog wideGrants={wideGrants} onClose={close} />}
    </div>
  );
}
