import { type ReactNode, useRef, useState } from "react";
import type { Task } from "../api/types";
import { Route, StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Copyable } from "../components/Copy";
import { SearchInput } from "../components/Fields";
import { type Column, Grid } from "../components/Grid";
import { InspectButton, RowLink } from "../inspector/TableLinks";
import type { TableRef } from "../inspector/tableRefs";
import { useTaskTable } from "../inspector/taskTables";
import { type Shortcut, shortcutLabel, useShortcut } from "../shell/shortcuts";
import { isRefresh, type Mark } from "../text/labels";
import { KindIcon, KINDS } from "../inventory/marks";
import { count, number } from "../text/quantities";
import { needsAttention } from "./summaries";

const NEXT_PROBLEM: Shortcut = { key: "F8" };

/** In a longer list, a problem may be out of sight. */
const TABLES_IN_VIEW = 6;

/** A longer list of objects can be searched. */
const OBJECTS_UNSEARCHED = 10;

/** Where a list of objects begins. */
export interface TaskSearch {
  search?: string;
  /** The `upgrade.id` of the task to show. */
  id?: string;
}

interface Description {
  task: Task;
  mark: Mark;
  fraction?: number;
  /** Goes beside its name. */
  note?: ReactNode;
}

interface TaskBrowserProps<T> {
  items: readonly T[];
  describe: (item: T) => Description;
  /** The item to show until the person chooses one. By default, the first that needs attention. */
  suggested?: number;
  start?: TaskSearch;
  /** Goes under the list. */
  aside?: ReactNode;
  children: (item: T) => ReactNode;
}

/** The tables of a plan or a run, beside the details of one of them. */
export function TaskBrowser<T>({
  items,
  describe,
  suggested,
  start,
  aside,
  children,
}: TaskBrowserProps<T>): ReactNode {
  const [search, setSearch] = useState(start?.search ?? "");
  const ofObjects = items[0] !== undefined && describe(items[0]).task.upgrade !== undefined;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  // Positions in `items`, so that a search does not change which one is chosen.
  const listed: number[] = [];
  const troubled: number[] = [];
  items.forEach((item, index) => {
    const { task, mark } = describe(item);
    if (words.length > 0 && !isFound(words, task, mark)) return;
    listed.push(index);
    if (needsAttention(mark)) troubled.push(index);
  });
  const [firstShown] = useState(() =>
    start?.id ? items.findIndex((item) => describe(item).task.upgrade?.id === start.id) : (troubled[0] ?? 0),
  );
  const [chosen, setChosen] = useState<number | null>(null);
  const row = Math.max(0, listed.indexOf(Math.min(chosen ?? suggested ?? firstShown, items.length - 1)));
  const active = listed[row] ?? -1;
  const element = useRef<HTMLDivElement>(null);
  const showNextProblem = (): void =>
    setChosen(troubled.find((index) => index > active) ?? troubled[0] ?? active);
  useShortcut(NEXT_PROBLEM, showNextProblem, element);

  const column: Column<T> = {
    header: "Table",
    width: "1fr",
    cell: (item) => <TaskLine {...describe(item)} />,
  };
  const item = items[active];
  return (
    <div className="browser" ref={element}>
      {(items.length > 1 || aside || search) && (
        <div className="browser-list">
          {ofObjects && (items.length > OBJECTS_UNSEARCHED || search) && (
            <div className="list-search">
              <SearchInput label="Find by name, action or status" value={search} onChange={setSearch} />
              {search && <small role="status">{number(listed.length)}</small>}
            </div>
          )}
          {items.length > TABLES_IN_VIEW && troubled.length > 0 && (
            <div className="toolbar">
              <small className="grow">{count(troubled.length, "problem")}</small>
              <Button variant="quiet" onPress={showNextProblem}>
                Next problem <kbd>{shortcutLabel(NEXT_PROBLEM)}</kbd>
              </Button>
            </div>
          )}
          <Grid
            label={ofObjects ? "Objects in this batch" : "Tables in this batch"}
            headless
            rowHeight={ofObjects ? 48 : 56}
            rows={{ length: listed.length, at: (index) => items[listed[index] ?? -1] }}
            columns={[column]}
            active={row}
            onActivate={(index) => setChosen(listed[index] ?? null)}
          />
          {aside}
        </div>
      )}
      {!item && search && <p className="empty muted">No object matches this search.</p>}
      {item && (
        <article className="detail" key={active} tabIndex={0} aria-label={describe(item).task.name}>
          <TaskHeader {...describe(item)} />
          {children(item)}
        </article>
      )}
    </div>
  );
}

function isFound(words: string[], { name, upgrade }: Task, mark: Mark): boolean {
  const text = [name, upgrade?.target, upgrade?.action, mark.label].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

function TaskLine({ task, mark, fraction, note }: Description): ReactNode {
  const taskTable = useTaskTable();
  const link = <RowLink table={taskTable(task)} name={task.name} />;
  if (task.upgrade) {
    return (
      <div className="task-line of-object">
        <KindIcon kind={task.upgrade.kind} />
        <div className="row named">
          <code className="clip" title={task.name}>
            {task.name}
          </code>
          {link}
        </div>
        <div className="row spread">
          {fraction ? (
            <progress value={fraction} aria-label={task.name} />
          ) : (
            <small className="clip">{task.upgrade.action}</small>
          )}
          <StatusMark mark={mark} />
        </div>
      </div>
    );
  }
  return (
    <div className="task-line">
      <div className="row named">
        <code className="clip" title={task.fqn}>
          {task.name}
        </code>
        {link}
        <span className="grow" />
        {note}
      </div>
      <div className="row spread">
        {fraction === undefined ? <Route of={task} /> : <progress value={fraction} aria-label={task.name} />}
        <StatusMark mark={mark} />
      </div>
    </div>
  );
}

interface TaskHeaderProps {
  task: Task;
  mark: Mark;
  table?: TableRef | null;
}

export function TaskHeader({ task, mark, table }: TaskHeaderProps): ReactNode {
  const taskTable = useTaskTable();
  return (
    <header className="task-header">
      <div className="row wrap">
        <h2>{task.name}</h2>
        {task.upgrade && <span className="badge other">{KINDS[task.upgrade.kind].label}</span>}
        {isRefresh(task) && <span className="badge other">Refresh</span>}
        <Route of={task} />
        <InspectButton table={table === undefined ? taskTable(task) : table} name={task.name} />
        <span className="grow" />
        <StatusMark mark={mark} />
      </div>
      {task.site ? (
        <small>
          In {task.site.connection}, at {task.site.host}
        </small>
      ) : (
        !task.upgrade && <Copyable text={task.fqn} what="the table's path" />
      )}
    </header>
  );
}
