import { Ellipsis, Group, Pencil, Play, Plug, ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { VisuallyHidden } from "react-aria-components";
import type { KnownWorkspace, WorkspaceCrawl } from "../api/types";
import { Age } from "../components/Age";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Checkbox } from "../components/Fields";
import { DropDown, MenuEntry } from "../components/Menu";
import { ProblemLines } from "../components/Notices";
import { ConnectionIcon, ReadOnlyMark } from "../connections/ConnectionMarks";
import { useConnections } from "../connections/ConnectionsProvider";
import { useCrawls } from "../crawl/CrawlProvider";
import { describeJob, WHOLE_CRAWL, type Work } from "../crawl/work";
import { useNavigation } from "../shell/NavigationProvider";
import type { Mark } from "../text/labels";
import { shortenMiddle } from "../text/paths";
import { count, number } from "../text/quantities";
import type { WorkspaceDialog } from "./WorkspaceDialogs";

interface WorkspaceTableProps {
  workspaces: KnownWorkspace[];
  ticked: ReadonlySet<string>;
  onTick: (ticked: ReadonlySet<string>) => void;
  onOpen: (dialog: WorkspaceDialog) => void;
}

export function WorkspaceTable({ workspaces, ticked, onTick, onOpen }: WorkspaceTableProps): ReactNode {
  const names = workspaces.map((one) => one.connection.name);
  const held = names.filter((name) => ticked.has(name)).length;
  const tick = (these: string[], on: boolean): void =>
    onTick(new Set(on ? [...ticked, ...these] : [...ticked].filter((name) => !these.includes(name))));
  return (
    <table>
      <thead>
        <tr>
          <th className="tick">
            <Checkbox
              aria-label={`Select all ${workspaces[0]?.group ? `in ${workspaces[0].group}` : "without a group"}`}
              checked={held === names.length || (held > 0 && "mixed")}
              onChange={(on) => tick(names, on)}
            />
          </th>
          <th className="name">Workspace</th>
          <th>Address</th>
          <th className="tables">Tables and views</th>
          <th className="state">Crawl</th>
          <th className="actions">
            <VisuallyHidden>Actions</VisuallyHidden>
          </th>
        </tr>
      </thead>
      {workspaces.map((workspace) => (
        <Rows
          key={workspace.connection.name}
          workspace={workspace}
          isTicked={ticked.has(workspace.connection.name)}
          onTick={(on) => tick([workspace.connection.name], on)}
          onOpen={onOpen}
        />
      ))}
    </table>
  );
}

interface RowsProps {
  workspace: KnownWorkspace;
  isTicked: boolean;
  onTick: (on: boolean) => void;
  onOpen: (dialog: WorkspaceDialog) => void;
}

/** A workspace's row, and under it what ended its last crawl. */
function Rows({ workspace, isTicked, onTick, onOpen }: RowsProps): ReactNode {
  const { connection, crawl: last, other_connections: others } = workspace;
  const { name, location } = connection;
  const { all, switchTo, show } = useConnections();
  const sharesHost =
    workspace.workspace_id !== null &&
    all.some((other) => other.location === location && ![name, ...others].includes(other.name));
  const { goTo } = useNavigation();
  const { workOf, crawl, several } = useCrawls();
  const work = workOf(name);
  const result = several.run?.ended.find((one) => one.workspace === name);
  // A crawl of its own since then has overtaken that result.
  const ended = work.isOfSeveral ? result : undefined;
  const isQueued = several.isRunning && !result && several.run?.workspaces.includes(name) === true;
  const isBusy = isQueued || work.crawl !== null;
  const problem = isBusy ? null : (work.failure?.problem ?? ended?.problem);
  const mark = isQueued && !work.crawl ? QUEUED : markOf(workspace, work, ended);
  const address = location.replace("https://", "") + (sharesHost ? `?o=${workspace.workspace_id}` : "");

  return (
    <tbody>
      <tr aria-selected={isTicked}>
        <td className="tick">
          <Checkbox aria-label={`Select ${name}`} checked={isTicked} onChange={onTick} />
        </td>
        <td>
          <div className="row">
            <ConnectionIcon connection={connection} />
            <button
              className="link clip"
              title={`Open the inventory of ${name}`}
              onClick={() => switchTo(connection, "inventory")}
            >
              {name}
            </button>
            {others.length > 0 && (
              <small title={`Also reached as ${others.join(", ")}`}>+{others.length}</small>
            )}
            <ReadOnlyMark connection={connection} />
          </div>
        </td>
        <td>
          <div>
            <code
              className="clip muted"
              title={[location, workspace.workspace_id].filter(Boolean).join(", workspace ")}
            >
              {shortenMiddle(address, 44)}
            </code>
          </div>
        </td>
        <td className="tables">{last ? number(last.tables) : <span className="muted">–</span>}</td>
        <td>
          <div className="row">
            <span className="clip">
              <StatusMark mark={mark} />
            </span>
            {last?.finished_at && mark.tone !== "running" && (
              <small className="clip">
                {mark !== CRAWLED && "last "}
                <Age of={last.finished_at} />
              </small>
            )}
            {workspace.needs_warehouse && !isBusy && (
              <button
                className="link"
                aria-label={`Set up ${name}`}
                onClick={() => onOpen({ kind: "setup", name })}
              >
                Set up…
              </button>
            )}
          </div>
        </td>
        <td className="actions">
          <DropDown trigger={<Button variant="quiet" icon={Ellipsis} aria-label={`Actions for ${name}`} />}>
            {!isBusy && (
              <>
                <MenuEntry
                  label="Crawl…"
                  icon={ScanSearch}
                  onAction={() => onOpen({ kind: "crawl-one", name })}
                />
                {last?.state === "unfinished" && (
                  <MenuEntry
                    label="Resume the crawl"
                    icon={Play}
                    onAction={() => crawl(name, { ...WHOLE_CRAWL, resume: true })}
                  />
                )}
                <MenuEntry
                  label="Rename…"
                  icon={Pencil}
                  onAction={() => onOpen({ kind: "rename", connection })}
                />
              </>
            )}
            <MenuEntry
              label="Set group…"
              icon={Group}
              onAction={() => onOpen({ kind: "group", workspaces: [workspace] })}
            />
            <MenuEntry
              label="Show the connection"
              icon={Plug}
              onAction={() => {
                show(connection);
                goTo("connections");
              }}
            />
          </DropDown>
        </td>
      </tr>
      {problem && (
        <tr className="trouble">
          <td />
          <td colSpan={5}>
            <ProblemLines problem={problem} />
          </td>
        </tr>
      )}
    </tbody>
  );
}

const QUEUED: Mark = { tone: "waiting", label: "Waiting for its turn" };
const CRAWLED: Mark = { tone: "done", label: "Crawled" };

function markOf(
  { crawl, needs_warehouse }: KnownWorkspace,
  work: Work,
  ended: WorkspaceCrawl | undefined,
): Mark {
  if (work.crawl) return { tone: "running", label: describeJob(work.crawl) };
  if (crawl?.state === "running") return { tone: "running", label: "Being crawled elsewhere" };
  if (needs_warehouse) return { tone: "warning", label: "No warehouse" };
  if (work.failure || ended?.problem) return { tone: "failed", label: "Failed" };
  if (crawl?.state === "unfinished") return { tone: "warning", label: "Unfinished" };
  if (ended?.unreadable) return { tone: "warning", label: count(ended.unreadable, "unreadable object") };
  return crawl ? CRAWLED : { tone: "waiting", label: "Not crawled" };
}
