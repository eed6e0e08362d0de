/** Tables that lag behind a writer of their old format, as the list of tables shows them. */

import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Refresh, TableSummary } from "../api/types";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Notice } from "../components/Notices";
import { count, number } from "../text/quantities";
import { pick } from "./picks";
import { useWizard } from "./WizardProvider";

const LAGS: Record<Refresh, { label: string; meaning: string }> = {
  iceberg_metadata: {
    label: "Iceberg is stale",
    meaning: "Delta has commits that Iceberg readers do not see yet.",
  },
  new_files: {
    label: "New files",
    meaning: "A Parquet writer added files whose rows are not in the table yet.",
  },
};

const TABLES_NAMED = 2;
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
  if (due.length === 0) return null;
  const next = pick(picks, due, "refresh");
  // With other tables selected, the review would hold their conversions too, which this button did not offer.
  const isAlone = next.size === due.length;
  const action = (
    <Button icon={RefreshCw} onPress={() => change({ picks: next, reviewing: isAlone })}>
      {isAlone ? `Refresh ${count(due.length, "table")}…` : `Select ${count(due.length, "table")} to refresh`}
    </Button>
  );
  const title = `${count(due.length, "table")} ${due.length === 1 ? "needs" : "need"} a refresh`;
  return (
    <div className="flush-notice">
      <Notice tone="warning" title={title} actions={action}>
        {(Object.keys(LAGS) as Refresh[]).map((kind) => {
          const names = due.filter((table) => table.due_refresh === kind).map(({ name }) => name);
          return (
            names.length > 0 && (
              <p key={kind}>
                <code>{names.slice(0, TABLES_NAMED).join(", ")}</code>
                {names.length > TABLES_NAMED && ` and ${number(names.length - TABLES_NAMED)} more`}:{" "}
                {LAGS[kind].meaning} {kind === "iceberg_metadata" && VACUUM}
              </p>
            )
          );
        })}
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
