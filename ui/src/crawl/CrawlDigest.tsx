import type { ReactNode } from "react";
import type { InventoryCounts } from "../api/types";
import { ToneIcon } from "../components/Badges";
import { useInventoryView } from "../inventory/InventoryViewProvider";
import { count, number } from "../text/quantities";

const KINDS = [
  ["schemas", "schema"],
  ["tables", "table"],
  ["views", "view"],
  ["functions", "function"],
  ["clusters", "cluster"],
] as const satisfies [keyof InventoryCounts, string][];

const CHANGES = ["added", "changed", "removed"] as const;

/** The newest crawl in one line, in which every number opens its rows. */
export function CrawlDigest({ counts }: { counts: InventoryCounts }): ReactNode {
  const { showOnly } = useInventoryView();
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
    </div>
  );
}
