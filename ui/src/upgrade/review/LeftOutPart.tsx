import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { UpgradeReview } from "../../api/types";
import { StatusMark } from "../../components/Badges";
import type { Column } from "../../components/Grid";
import { Empty } from "../../components/Notices";
import { RowLink } from "../../inspector/TableLinks";
import { hiveTable } from "../../inspector/tableRefs";
import { count, sum } from "../../text/quantities";
import { usePlanning } from "../usePlanning";
import type { LeftOutLine } from "./lines";
import { ReasonGrid } from "./ReasonGrid";

const COLUMNS: Column<LeftOutLine>[] = [
  {
    header: "Name",
    width: "minmax(0, 2fr)",
    cell: (line) => <Name line={line} />,
  },
  { header: "Status", width: "116px", cell: ({ mark }) => <StatusMark mark={mark} /> },
];

function Name({ line: { name, isTable } }: { line: LeftOutLine }): ReactNode {
  const { connection } = usePlanning();
  return (
    <>
      <code className="clip" title={name}>
        {name}
      </code>
      {isTable && <RowLink table={hiveTable(connection, "table", name)} name={name} />}
    </>
  );
}

export function LeftOutPart({ lines, shown }: { lines: LeftOutLine[]; shown: UpgradeReview }): ReactNode {
  const unlisted = sum(shown.schemas, ({ skipped }) => skipped) - shown.left_out.length;
  if (lines.length === 0) {
    return (
      <Empty icon={CircleCheck} title="Nothing is left out">
        No selected object is blocked, skipped or missing from the mapping.
      </Empty>
    );
  }
  return (
    <>
      {unlisted > 0 && (
        <p className="toolbar muted">The Inventory lists {count(unlisted, "more skipped object")}.</p>
      )}
      <ReasonGrid label="Left out" rows={lines} columns={COLUMNS} />
    </>
  );
}
