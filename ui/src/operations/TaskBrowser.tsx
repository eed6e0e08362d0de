import { type ReactNode, useRef, useState } from "react";
import type { Task } from "../api/types";
import { Route, StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Copyable } from "../components/Copy";
import { type Column, Grid } from "../components/Grid";
import { type Shortcut, shortcutLabel, useShortcut } from "../shell/shortcuts";
import type { Mark } from "../text/labels";
import { count } from "../text/quantities";
import { needsAttention } from "./summaries";

const NEXT_PROBLEM: Shortcut = { key: "F8" };

/** In a longer list, a problem may be out of sight. */
const TABLES_IN_VIEW = 6;

interface TaskBrowserProps<T> {
  items: readonly T[];
  describe: (item: T) => { task: Task; mark: Mark; fraction?: number };
  /** The item to show until the person chooses one. By default, the first that needs attention. */
  suggested?: number;
  /** Goes under the list. */
  aside?: ReactNode;
  children: (item: T) => ReactNode;
}

/** The tables of a plan or a run, beside the details of one of them. */
export function TaskBrowser<T>({
  items,
  describe,
  suggested,
  aside,
  children,
}: TaskBrowserProps<T>): ReactNode {
  const troubled = items.flatMap((item, index) => (needsAttention(describe(item).mark) ? [index] : []));
  const [firstShown] = useState(troubled[0] ?? 0);
  const [chosen, setChosen] = useState<number | null>(null);
  const active = Math.min(chosen ?? suggested ?? firstShown, items.length - 1);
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
      {(items.length > 1 || aside) && (
        <div className="browser-list">
          {items.length > TABLES_IN_VIEW && troubled.length > 0 && (
            <div className="toolbar">
              <small className="grow">{count(troubled.length, "problem")}</small>
              <Button variant="quiet" aria-label="Next problem" onPress={showNextProblem}>
                Next problem <kbd>{shortcutLabel(NEXT_PROBLEM)}</kbd>
              </Button>
            </div>
          )}
          <Grid
            label="Tables in this batch"
            headless
            rowHeight={56}
            rows={items}
            columns={[column]}
            active={active}
            onActivate={setChosen}
          />
          {aside}
        </div>
      )}
      {item && (
        <article className="detail" key={active} tabIndex={0} aria-label={describe(item).task.name}>
          <TaskHeader {...describe(item)} />
          {children(item)}
        </article>
      )}
    </div>
  );
}

function TaskLine({ task, mark, fraction }: { task: Task; mark: Mark; fraction?: number }): ReactNode {
  return (
    <div className="task-line">
      <code className="clip" title={task.fqn}>
        {task.name}
      </code>
      <div className="row spread">
        {fraction === undefined ? <Route of={task} /> : <progress value={fraction} aria-label={task.name} />}
        <StatusMark mark={mark} />
      </div>
    </div>
  );
}

export function TaskHeader({ task, mark }: { task: Task; mark: Mark }): ReactNode {
  return (
    <header className="task-header">
      <div className="row wrap">
        <h2>{task.name}</h2>
        <Route of={task} />
        <span className="grow" />
        <StatusMark mark={mark} />
      </div>
      {task.site ? (
        <small>
          In {task.site.connection}, at {task.site.host}
        </small>
      ) : (
        <Copyable text={task.fqn} what="the table's path" />
      )}
    </header>
  );
}
