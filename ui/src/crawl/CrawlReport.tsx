import type { ReactNode } from "react";
import type { CrawlSummary } from "../api/types";
import { Dialog } from "../components/Dialog";
import { Fact, Facts } from "../components/Layout";
import { ProblemNotice } from "../components/Notices";
import { count, dateTime, duration, number } from "../text/quantities";

export function CrawlReport({ summary, onClose }: { summary: CrawlSummary; onClose: () => void }): ReactNode {
  const { started_at, finished_at, schemas, counts, gaps, listing_statements, detail_statements } = summary;
  return (
    <Dialog title="Crawl report" onClose={onClose}>
      <div className="dialog-body stack">
        {gaps.length > 0 && (
          <p className="muted">The crawl went on without these, so they count as unknown.</p>
        )}
        {gaps.map(({ subject, problem }, index) => (
          <ProblemNotice key={index} tone="waiting" title={subject} problem={problem} />
        ))}
        <Facts>
          <Fact label="Started">{dateTime(started_at)}</Fact>
          <Fact label="Finished">
            {finished_at
              ? `${dateTime(finished_at)}, after ${duration(Date.parse(finished_at) - Date.parse(started_at))}`
              : "Not yet"}
          </Fact>
          <Fact label="Schemas">
            <span>
              {schemas.include.length > 0 ? <code>{schemas.include.join(", ")}</code> : "All"}
              {schemas.exclude.length > 0 && (
                <>
                  , except <code>{schemas.exclude.join(", ")}</code>
                </>
              )}
            </span>
          </Fact>
          <Fact label="Changes">
            {counts.added + counts.changed + counts.removed > 0
              ? `${number(counts.added)} added, ${number(counts.changed)} changed and ${number(counts.removed)} removed since the crawl before`
              : "None"}
          </Fact>
          {counts.without_details > 0 && (
            <Fact label="Not read yet">
              The grants and sizes of {count(counts.without_details, "object")}. Select objects to read
              theirs, or crawl again without Quick crawl.
            </Fact>
          )}
          {listing_statements + detail_statements > 0 && (
            <Fact label="Statements">
              {number(listing_statements)} for names and definitions, {number(detail_statements)} for grants
              and sizes
            </Fact>
          )}
        </Facts>
      </div>
    </Dialog>
  );
}
