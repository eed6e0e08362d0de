import { ArrowDownAZ, ArrowDownToLine, Columns3, Copy, Eraser, PanelRightOpen, Scissors } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { Menu, Popover, Separator } from "react-aria-components";
import { inventoryApi } from "../../api/inventory";
import { useQuery } from "../../api/useQuery";
import { MenuEntry } from "../../components/Menu";
import { useInspector } from "../../inspector/InspectorProvider";
import { hiveTable, type TableRef } from "../../inspector/tableRefs";
import { count } from "../../text/quantities";
import { clear, fillSelectionDown, perform, select } from "../actions";
import { copy, cut } from "../clipboard";
import { withCommand } from "../keyNames";
import { rowActions } from "../rowActions";
import { covering, fillDown, height, rangeOf } from "../selection";
import { sortBy } from "../sorting";
import { useEditor } from "../useEditor";

export interface Point {
  x: number;
  y: number;
}

/** A row may also be a view's, or have no source at all, and only the inventory knows. */
function useSourceTable(connection: string, source: string | undefined): TableRef | null {
  const load = useMemo(
    () => (source ? () => inventoryApi.detail(connection, `table:${source}`) : null),
    [connection, source],
  );
  const object = useQuery(load).data?.row;
  return object ? hiveTable(connection, object.kind, object.name) : null;
}

/** The menu of the selected cells. */
export function CellMenu({ at, onClose }: { at: Point; onClose: () => void }): ReactNode {
  const editor = useEditor();
  const anchor = useRef<HTMLSpanElement>(null);
  const { selection, view, summary, query } = editor.state;
  const range = rangeOf(selection);
  const columns = view?.columns ?? [];
  const canEdit = columns.slice(range.left, range.right + 1).some((column) => column.is_editable);
  const actions = rowActions(columns, summary?.defaults.only_listed ?? false).filter(
    ({ key }) => key !== "add" || summary?.[query.sheet].unmapped,
  );
  const keys = (key: string): ReactNode => <kbd>{withCommand(key)}</kbd>;
  const wholeColumns = covering({ ...range, top: 0, bottom: editor.size.rows - 1 }, selection.active);
  const order = sortBy(query, selection.active.column);
  const direction = order.descending ? "Sort descending" : "Sort ascending";
  const source = query.sheet === "tables" ? editor.state.rows.get(selection.active.row)?.source : undefined;
  const table = useSourceTable(editor.connection, source);
  const { inspect } = useInspector();

  return (
    <>
      <span ref={anchor} className="menu-anchor" style={{ left: at.x, top: at.y }} />
      <Popover
        className="popover"
        triggerRef={anchor}
        placement="bottom start"
        offset={2}
        isOpen
        onOpenChange={onClose}
      >
        <Menu className="menu" aria-label="Cells" autoFocus="first" onClose={onClose}>
          <MenuEntry label="Copy" icon={Copy} detail={keys("c")} onAction={() => copy(editor)} />
          {canEdit && (
            <MenuEntry label="Cut" icon={Scissors} detail={keys("x")} onAction={() => cut(editor)} />
          )}
          {canEdit && fillDown(range) && (
            <MenuEntry
              label="Fill down"
              icon={ArrowDownToLine}
              detail={keys("d")}
              onAction={() => fillSelectionDown(editor)}
            />
          )}
          {canEdit && (
            <MenuEntry
              label="Clear"
              icon={Eraser}
              detail={<kbd>Delete</kbd>}
              onAction={() => clear(editor)}
            />
          )}
          <Separator />
          {actions.map(({ key, name, icon, label, edit }) => (
            <MenuEntry
              key={key}
              label={label(count(height(range), "row"))}
              icon={icon}
              onAction={() => perform(editor, name, edit(range))}
            />
          ))}
          <Separator />
          <MenuEntry
            label="Select the column"
            icon={Columns3}
            detail={<kbd>Ctrl+Space</kbd>}
            onAction={() => select(editor, wholeColumns)}
          />
          <MenuEntry
            label={order.sort === null ? "Back to the file's order" : direction}
            icon={ArrowDownAZ}
            onAction={() => editor.show(order)}
          />
          {table && <Separator />}
          {table && (
            <MenuEntry label={`Inspect ${source}`} icon={PanelRightOpen} onAction={() => inspect(table)} />
          )}
        </Menu>
      </Popover>
    </>
  );
}
