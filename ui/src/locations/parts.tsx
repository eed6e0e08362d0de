/** The pieces that the lists on the Locations screen share. */

import type { ReactNode } from "react";
import { CopyButton } from "../components/Copy";
import { Path } from "../components/Path";
import { useInventoryView } from "../inventory/InventoryViewProvider";
import { count, number } from "../text/quantities";

export function Address({ text }: { text: string }): ReactNode {
  return (
    <span className="copyable">
      <Path path={text} />
      <CopyButton text={text} label={`Copy ${text}`} />
    </span>
  );
}

/** With its final slash, a search for a folder does not find its neighbours. */
export function within(folder: string): string {
  return folder.endsWith("/") ? folder : `${folder}/`;
}

/** Opens the Inventory with a search for the place. */
export function TablesLink({ tables, at }: { tables: number; at: string }): ReactNode {
  const { showOnly } = useInventoryView();
  if (tables === 0) return <span className="muted">0</span>;
  return (
    <button
      className="link"
      aria-label={`Find the ${count(tables, "table")} at ${at}`}
      title="Find these tables in the inventory"
      onClick={() => showOnly({ search: at, filters: { kind: ["table"] } })}
    >
      {number(tables)}
    </button>
  );
}
