/** The pieces that the lists on the Locations screen share. */

import type { ReactNode } from "react";
import { Capped } from "../components/Capped";
import { CopyButton } from "../components/Copy";
import { Path } from "../components/Path";
import { useInventoryView } from "../inventory/InventoryViewProvider";
import { number } from "../text/quantities";

interface SectionProps {
  title: string;
  tally?: ReactNode;
  purpose: string;
  tools?: ReactNode;
  children: ReactNode;
}

export function Section({ title, tally, purpose, tools, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title}>
      <header className="row">
        <div className="grow">
          <h2>
            {title} <small>{tally}</small>
          </h2>
          <p className="muted">{purpose}</p>
        </div>
        {tools}
      </header>
      {children}
    </section>
  );
}

interface TableProps<T> {
  /** The last column holds a number. */
  headers: string[];
  rows: T[];
  cells: (row: T) => ReactNode[];
  empty?: string;
}

export function Table<T>({ headers, rows, cells, empty }: TableProps<T>): ReactNode {
  if (rows.length === 0) return <p className="nothing muted">{empty}</p>;
  return (
    <Capped items={rows} limit={25}>
      {(shown) => (
        <table>
          <thead>
            <tr>
              {headers.map((header) => (
                <th key={header} data-column={header}>
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={index}>
                {cells(row).map((cell, column) => (
                  <td key={column}>
                    <div>{cell}</div>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Capped>
  );
}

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
      aria-label={`Find the tables at ${at}`}
      title="Find these tables in the inventory"
      onClick={() => showOnly({ search: at, filters: { kind: ["table"] } })}
    >
      {number(tables)}
    </button>
  );
}
