import { Info, KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CrawlSummary, InventoryCounts, WideGrants } from "../api/types";
import { ToneIcon } from "../components/Badges";
import { WideGrantsDialog } from "../inventory/Grants";
import { useInventoryView } from "../inventory/InventoryViewProvider";
import { count, number } from "../text/quantities";
import { CrawlReport } from "./CrawlReport";

const KINDS = [
  ["schemas", "schema"],
  ["tables", "table"],
  ["views", "view"],
  ["functions", "function"],
  ["clusters", "cluster"],
] as const satisfies [keyof InventoryCounts, string][];

const CHANGES = ["added", "changed", "removed"] as const;

/** The newest crawl in one line, in which every number opens its rows. */
export function CrawlDigest({
  summary,
  wideGrants,
}: {
  summary: CrawlSummary;
  wideGrants: WideGrants[];
}): ReactNode {
  const { showOnly } = useInventoryView();
  const [dialog, setDialog] = useState<"report" | "grants" | null>(null);
  const close = (): void => setDialog(null);
  const { counts, gaps } = summary;
  const changes = CHANGES.filter((change) => counts[change] > 0);
  return (
    <div className="digest" role="group" aria-label="Newest crawl">
      <div className="row">
        {KINDS.filter(([field]) => counts[field] > 0).map(([field, kind]) => (
          <button key={kind} onClick={() => showOnly({ filters: { kind: [kind] } })}>
            {count(counts[field], kind)}
          </button>
        ))}
      </div>
      {changes.length > 0 && (
        <div className="row changes">
          {changes.map((change) => (
            <button
              key={change}
              title="Since the crawl before"
              onClick={() => showOnly({ filters: { change: [change] } })}
            >
              {`${number(counts[change])} ${change}`}
            </button>
          ))}
        </div>
      )}
      {counts.failed > 0 && (
        <div className="row">
          <button className="tone-failed" onClick={() => showOnly({ filters: { blocker: ["unreadable"] } })}>
            <ToneIcon tone="failed" />
            {`${number(counts.failed)} unreadable`}
          </button>
        </div>
      )}
      <div className="row end">
        {wideGrants.length > 0 && (
          <button onClick={() => setDialog("grants")}>
            <KeyRound /> Catalog grants
          </button>
        )}
        <button className={gaps.length > 0 ? "tone-warning" : undefined} onClick={() => setDialog("report")}>
          <Info /> {gaps.length > 0 ? `Report: ${count(gaps.length, "gap")}` : "Report"}
        </button>
      </div>
      {dialog === "report" && <CrawlReport summary={summary} onClose={close} />}
      {dialog === "grants" && <WideGrantsDialog wideGrants={wideGrants} onClose={close} />}
    </div>
  );
}
