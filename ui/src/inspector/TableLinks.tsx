/** The ways from a table's name to the inspector. */

import { PanelRightOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { type Shortcut, shortcutLabel } from "../shell/shortcuts";
import { useInspector } from "./InspectorProvider";
import type { TableRef } from "./tableRefs";

export const INSPECT_SHORTCUT: Shortcut = { key: "i", command: true };

interface LinkProps {
  /** Null for what is no table. */
  table: TableRef | null;
  name: string;
}

/** A name that has no other job. */
export function TableLink({ table, name }: LinkProps): ReactNode {
  const { inspect } = useInspector();
  if (!table) return <code>{name}</code>;
  return (
    <button
      className="table-link"
      aria-label={`Inspect ${name}`}
      title={`Inspect ${name}`}
      onClick={() => inspect(table)}
    >
      <code>{name}</code>
    </button>
  );
}

/** Follows a name in a grid, where a press on the name is the row's and the shortcut stands in for Tab. */
export function RowLink({ table, ...mark }: LinkProps & Pick<InspectMarkProps, "standsAlone">): ReactNode {
  const { inspect } = useInspector();
  return table && <InspectMark {...mark} onPress={() => inspect(table)} />;
}

interface InspectMarkProps {
  name: string;
  /** Outside a grid, Tab must reach it. */
  standsAlone?: boolean;
  onPress: () => void;
}

/** Follows a name that has another job. */
export function InspectMark({ name, standsAlone, onPress }: InspectMarkProps): ReactNode {
  return (
    <button
      className="row-link"
      tabIndex={standsAlone ? undefined : -1}
      aria-label={`Inspect ${name}`}
      title={standsAlone ? "Inspect" : `Inspect (${shortcutLabel(INSPECT_SHORTCUT)})`}
      onClick={(event) => {
        // The grid then gets the focus back, and its arrows go on working.
        event.currentTarget.closest<HTMLElement>("[role=grid]")?.focus({ preventScroll: true });
        onPress();
      }}
    >
      <PanelRightOpen />
    </button>
  );
}

/** Follows a heading. */
export function InspectButton({ table, name }: LinkProps): ReactNode {
  const { inspect } = useInspector();
  if (!table) return null;
  return (
    <span className="inspect-button">
      <Button
        variant="quiet"
        icon={PanelRightOpen}
        aria-label={`Inspect ${name}`}
        onPress={() => inspect(table)}
      >
        Inspect
      </Button>
    </span>
  );
}

/** The link of the row that the keyboard is on. */
export function activeRowLink(): HTMLElement | null {
  return document.querySelector("[role=grid]:focus-within .active .row-link");
}
