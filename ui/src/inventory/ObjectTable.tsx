import { ArrowDown, ArrowUp } from "lucide-react";
import { memo, type ReactNode, useRef } from "react";
import type { FacetValue, InventoryRow } from "../api/types";
import { Checkbox } from "../components/Fields";
import { type Column, Grid } from "../components/Grid";
import { useAnnounce } from "../components/Toasts";
import { useWidth } from "../components/useWidth";
import { columnsFitting, type InventoryColumn } from "./columns";
import { useInventoryView } from "./InventoryViewProvider";
import { sortedBy } from "./query";
import { SelectAll, selectAllOnKey } from "./SelectAll";
import { isSelected } from "./selection";
import type { InventoryRows } from "./useInventoryRows";

const CHECKBOX_WIDTH = 40;

interface CellProps {
  draw: InventoryColumn["cell"];
  row: InventoryRow;
  blockerLabels: FacetValue[] | undefined;
}

/** Each key, and each report of progress, draws the list again, though its rows are the same. */
const Cell = memo(function Cell({ draw, row, blockerLabels = [] }: CellProps): ReactNode {
  return draw(row, blockerLabels);
});

export function ObjectTable({ inventory }: { inventory: InventoryRows }): ReactNode {
  const { page, rows, onView, idsBetween } = inventory;
  const blockerLabels = page?.facets.find(({ facet }) => facet === "blocker")?.values;
  const { query, selection, active, openId, change, setQuery, setSelected } = useInventoryView();
  const announce = useAnnounce();
  const [frame, width] = useWidth();
  const wantedInPanel = useRef(-1);

  function activate(index: number): void {
    change({ active: index });
    if (openId === null) return;
    wantedInPanel.current = index;
    // End and Page Down can reach a row before it has arrived.
    void idsBetween(index, index).then(
      ([id]) => id && wantedInPanel.current === index && change({ openId: id }),
      inventory.reload,
    );
  }
  function selectFromActive(index: number, chosen: boolean): void {
    announce(idsBetween(active, index).then((ids) => (setSelected(ids, chosen), null)));
  }

  const checkboxes: Column<InventoryRow> = {
    width: `${CHECKBOX_WIDTH}px`,
    header: <SelectAll noun="object" total={rows.length} selection={selection} onChange={change} />,
    cell: ({ id, name }, _, index) => (
      <span
        className={id === openId ? "open" : undefined}
        onClickCapture={(event) => event.shiftKey && selectFromActive(index, !isSelected(selection, id))}
      >
        <Checkbox
          aria-label={`Select ${name}`}
          tabIndex={-1}
          checked={isSelected(selection, id)}
          onChange={(chosen) => setSelected([id], chosen)}
        />
      </span>
    ),
  };
  function sortable({ sort, title, least, share, numeric, cell }: InventoryColumn): Column<InventoryRow> {
    const isSorted = query.sort === sort;
    return {
      numeric,
      cell: (row) => <Cell draw={cell} row={row} blockerLabels={blockerLabels} />,
      width: share ? `minmax(0, ${share}fr)` : `${least}px`,
      sorted: isSorted ? (query.descending ? "descending" : "ascending") : undefined,
      header: (
        <button
          className="sort"
          aria-label={`Sort by ${title.toLowerCase()}`}
          onClick={() => setQuery(sortedBy(query, sort))}
        >
          {title}
          {isSorted && (query.descending ? <ArrowDown /> : <ArrowUp />)}
        </button>
      ),
    };
  }

  return (
    <div className="objects" ref={frame} onKeyDown={selectAllOnKey(change)}>
      <Grid
        label="Objects"
        rows={rows}
        columns={[checkboxes, ...columnsFitting(width - CHECKBOX_WIDTH).map(sortable)]}
        active={Math.min(active, rows.length - 1)}
        scrollKey={query}
        onActivate={activate}
        onView={onView}
        onPress={({ id }) => change({ openId: id })}
        onToggle={({ id }) => setSelected([id], !isSelected(selection, id))}
        isSelected={({ id }) => isSelected(selection, id)}
      />
    </div>
  );
}
