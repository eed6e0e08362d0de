import type { ReactNode } from "react";
import type { WorkspaceProgress } from "../api/types";
import { Age } from "../components/Age";
import { StatusMark } from "../components/Badges";
import { Capped } from "../components/Capped";
import { ConnectionIcon } from "../connections/ConnectionMarks";
import { useConnections } from "../connections/ConnectionsProvider";
import { useDashboardView } from "./DashboardProvider";
import { atStages, by, UPGRADED } from "./filters";
import { percent } from "./measures";
import { Card, Fraction, Line, Opener, StageBar } from "./parts";

export function WorkspacesCard({ workspaces }: { workspaces: WorkspaceProgress[] }): ReactNode {
  return (
    <Card title="By workspace" className="by-workspace" note="upgraded / all">
      <Capped items={workspaces} limit={8}>
        {(shown) => (
          <div className="lines">
            {shown.map((workspace) => (
              <WorkspaceLine key={workspace.connection} workspace={workspace} />
            ))}
          </div>
        )}
      </Capped>
    </Card>
  );
}

function WorkspaceLine({ workspace }: { workspace: WorkspaceProgress }): ReactNode {
  const { all } = useConnections();
  const { measure, showScope } = useDashboardView();
  const { connection: name, group, progress } = workspace;
  const tallied = { name, tally: progress, filter: by("workspace", name) };
  const share = percent(progress.upgraded[measure], progress.total[measure]);
  const isCrawled = workspace.crawl_state !== null;
  return (
    <Line label={name}>
      <span className="row">
        <ConnectionIcon connection={all.find((one) => one.name === name) ?? null} />
        <button
          className="link clip"
          aria-label={`Show the dashboard of ${name}`}
          title={name}
          onClick={() => showScope({ of: "workspace", connection: name })}
        >
          {name}
        </button>
        {group && <span className="badge other clip">{group}</span>}
      </span>
      <StageBar {...tallied} />
      {isCrawled ? (
        <>
          <Opener
            className="share"
            filter={atStages(UPGRADED, tallied.filter)}
            label={`${name}: ${share} upgraded`}
          >
            {share}
          </Opener>
          <Fraction {...tallied} />
        </>
      ) : (
        <>
          <span />
          <span />
        </>
      )}
      <CrawlAge workspace={workspace} />
    </Line>
  );
}

function CrawlAge({ workspace }: { workspace: WorkspaceProgress }): ReactNode {
  const { crawl_state: state, crawled_at: at } = workspace;
  if (state === "running") return <StatusMark mark={{ tone: "running", label: "Crawling" }} />;
  if (state === "unfinished") return <StatusMark mark={{ tone: "warning", label: "Crawl unfinished" }} />;
  if (!at) return <StatusMark mark={{ tone: "waiting", label: "Not crawled" }} />;
  return (
    <small>
      Crawled <Age of={at} />
    </small>
  );
}
