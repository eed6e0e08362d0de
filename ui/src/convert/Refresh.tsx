/** Tables that lag behind a writer of their old format, as the list of tables shows them. */

import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Refresh, TableSummary } from "../api/types";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Notice } from "../components/Notices";
import { count } from "../text/quantities";
import { pick } from "./picks";
import { useWizard } from "./WizardProvider";

const LAGS: Record<Refresh, { label: string; meaning: string }> = {
  iceberg_metadata: {
    label: "Iceberg is stale",
    meaning: "Delta has commits that Iceberg readers do not see yet.",
  },
  new_files: {
    label: "New files",
    meaning: "A Parquet writer added files after the conversion. Their rows are not in the table yet.",
  },
};

const VACUUM = "A Delta VACUUM can remove the Iceberg metadata: convert again after one.";

export function RefreshMark({ due }: { due: Refresh }): ReactNode {
  return (
    <span className="status" title={LAGS[due].meaning}>
      <StatusMark mark={{ tone: "warning", label: LAGS[due].label }} />
    </span>
  );
}

export function RefreshNotice({ tables }: { tables: TableSummary[] }): ReactNode {
  const { picks, change } = useWizard();
  const due = tables.filter((table) => table.due_refresh);
  const [first] = due;
  if (!first) return null;
  const next = pick(picks, due, "refresh");
  // Other picks are neither dropped nor swept into a review that only a refresh was asked of.
  const isAlone = next.size === due.length;
  const action = (
    <Button icon={RefreshCw} onPress={() => change({ picks: next, reviewing: isAlone })}>
      {isAlone ? `Refresh ${count(due.length, "table")}…` : `Select ${count(due.length, "table")} to refresh`}
    </Button>
  );
  const title =
    due.length === 1 ? `${first.name} needs a refresh` : `${count(due.length, "table")} need a refresh`;
  const kinds = (Object.keys(LAGS) as Refresh[]).filter((kind) =>
    due.some((table) => table.due_refresh === kind),
  );
  return (
    <div className="refresh-notice">
      <Notice tone="warning" title={title} actions={action}>
        {kinds.map((kind) => (
          <p key={kind}>
            {kinds.length > 1 && <span className="muted">{LAGS[kind].label}: </span>}
            {LAGS[kind].meaning} {kind === "iceberg_metadata" && VACUUM}
          </p>
        ))}
      </Notice>
    </div>
  );
}

export function UniformNotice({ table }: { table: TableSummary }): ReactNode {
  return (
    <Notice tone="neutral" title={`${table.name} is Delta, with Iceberg metadata beside it`}>
      <p>Iceberg readers see later Delta commits only after a refresh. {VACUUM}</p>
    </Notice>
  );
}
