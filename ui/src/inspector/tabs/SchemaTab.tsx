import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { TableState } from "../../api/types";
import { SearchInput } from "../../components/Fields";
import { type Column, Grid } from "../../components/Grid";
import { type ColumnLine, columnLines } from "./columnLines";

/** A longer schema can be searched. */
const LINES_UNSEARCHED = 14;
const INDENT = 18;

export function SchemaTab({ state: { columns, partitioning } }: { state: TableState }): ReactNode {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(-1);
  const all = useMemo(() => columnLines(columns, new Set(), ""), [columns]);
  const lines = useMemo(() => columnLines(columns, folded, search), [columns, folded, search]);
  const isNested = all.length > columns.length;

  function fold({ key }: ColumnLine): void {
    const next = new Set(folded);
    if (!next.delete(key)) next.add(key);
    setFolded(next);
  }
  function name({ column, depth, key }: ColumnLine): ReactNode {
    const isFolded = folded.has(key) && !search;
    const Chevron = isFolded ? ChevronRight : ChevronDown;
    const fields = partitioning.filter((field) => depth === 0 && field.column === column.name);
    return (
      <>
        {isNested && (
          <span className="twisty" style={{ marginLeft: depth * INDENT }}>
            {column.children.length > 0 && (
              <Chevron role="img" aria-hidden={false} aria-label={isFolded ? "Folded" : "Unfolded"} />
            )}
          </span>
        )}
        <code className="clip" title={column.name}>
          {column.name}
        </code>
        {fields.map(({ transform }, index) => (
          <span key={index} className="badge other">
            {transform === null ? "Partition" : `Partition: ${transform}`}
          </span>
        ))}
      </>
    );
  }
  const gridColumns: Column<ColumnLine>[] = [
    { header: "Column", width: "minmax(0, 3fr)", cell: name },
    {
      header: "Type",
      width: "minmax(0, 2fr)",
      cell: ({ column }) => (
        <code className="clip muted" title={column.data_type}>
          {column.data_type}
        </code>
      ),
    },
    {
      header: "Nulls",
      width: "104px",
      cell: ({ column }) => (column.nullable ? <span className="muted">Allowed</span> : "Not null"),
    },
  ];
  if (all.some(({ column }) => column.comment)) {
    gridColumns.push({
      header: "Comment",
      width: "minmax(0, 3fr)",
      cell: ({ column: { comment } }) => (
        <span className="clip" title={comment ?? undefined}>
          {comment}
        </span>
      ),
    });
  }

  return (
    <>
      {(all.length > LINES_UNSEARCHED || search) && (
        <div className="toolbar">
          <SearchInput label="Find columns" value={search} onChange={setSearch} />
        </div>
      )}
      {lines.length === 0 ? (
        <p className="empty muted">{search ? "No column matches." : "No schema is recorded."}</p>
      ) : (
        <Grid
          label="Columns"
          rows={lines}
          columns={gridColumns}
          active={Math.min(active, lines.length - 1)}
          onActivate={setActive}
          onPress={fold}
        />
      )}
    </>
  );
}
