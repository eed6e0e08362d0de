import { ArrowRightLeft, Database } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { Dashboard } from "../api/types";
import { Button } from "../components/Button";
import { Empty, Loading, Notice } from "../components/Notices";
import { useCrawls } from "../crawl/CrawlProvider";
import { NotCrawled } from "../crawl/NotCrawled";
import { useNavigation } from "../shell/NavigationProvider";
import { BreakdownCard } from "./BreakdownCard";
import { HealthCard } from "./HealthCard";
import { NextSteps } from "./NextSteps";
import { Obstacles } from "./Obstacles";
import { Progress } from "./Progress";
import { ConversionsCard, CopiesCard, GrantsCard, SharedCard } from "./SideFigures";
import { Timeline } from "./Timeline";
import type { Answer } from "./useFigures";
import { WorkspacesCard } from "./WorkspacesCard";

/** The cards, or the reason that there is nothing to count. */
export function Board({ answer: { scope, figures } }: { answer: Answer }): ReactNode {
  // The benchmark reads this, to time a start. A timer that is set as a frame begins runs once it is painted.
  useEffect(() => void requestAnimationFrame(() => setTimeout(() => performance.mark("dashboard"))), []);
  const isRollUp = scope.of !== "workspace";
  const hasObjects = figures.progress.total.objects > 0;
  const isChecked = figures.health.checked > 0;
  if (!hasObjects && !isRollUp) return <NoObjects figures={figures} />;
  return (
    <div className="board">
      {hasObjects && <Progress figures={figures} />}
      {hasObjects && <Timeline moments={figures.timeline} />}
      {isRollUp && <WorkspacesCard workspaces={figures.workspaces} />}
      {hasObjects && <Obstacles obstacles={figures.obstacles} />}
      <NextSteps steps={figures.next_steps} />
      {isChecked && <HealthCard health={figures.health} />}
      {hasObjects && figures.breakdowns.map((one) => <BreakdownCard key={one.dimension} breakdown={one} />)}
      <div className="side-figures">
        {hasObjects && <CopiesCard figures={figures} />}
        {hasObjects && <GrantsCard figures={figures} />}
        {(hasObjects || figures.conversions.length > 0) && (
          <ConversionsCard conversions={figures.conversions} />
        )}
        {figures.shared.total > 0 && <SharedCard figures={figures} />}
      </div>
      {!isChecked && <HealthCard health={figures.health} />}
    </div>
  );
}

function NoObjects({ figures: { workspaces, conversions, health } }: { figures: Dashboard }): ReactNode {
  const { goTo } = useNavigation();
  const { workOf } = useCrawls();
  const [workspace] = workspaces;
  const converted = conversions.length > 0 && <ConversionsCard conversions={conversions} />;
  const checked = health.checked > 0 && <HealthCard health={health} />;

  if (!workspace?.has_catalog) {
    const convert = (
      <Button variant="primary" onPress={() => goTo("convert")}>
        Convert its tables
      </Button>
    );
    const why =
      "This folder has no metastore to upgrade, so its dashboard counts only conversions and health.";
    return converted || checked ? (
      <div className="board of-folder">
        <HealthCard health={health} />
        <ConversionsCard conversions={conversions} />
        <Notice tone="neutral" title={why} actions={convert} />
      </div>
    ) : (
      <Empty
        icon={ArrowRightLeft}
        title="No conversions yet"
        action={
          <div className="row">
            {convert}
            <Button onPress={() => goTo("health")}>Check their health</Button>
          </div>
        }
      >
        {why}
      </Empty>
    );
  }
  if (workOf(workspace.connection).crawl || workspace.crawl_state === "running") {
    return <Loading>The figures appear here as objects are read.</Loading>;
  }
  return (
    <>
      {workspace.crawl_state === null ? (
        <NotCrawled connection={workspace.connection}>
          The dashboard shows how far the upgrade has come, what is in the way and what to do next.
        </NotCrawled>
      ) : (
        <Empty
          icon={Database}
          title="No objects were found"
          action={<Button onPress={() => goTo("inventory")}>Open inventory</Button>}
        >
          The crawl ended early, its filter matched no schema, or you may not see any. Its report says more.
        </Empty>
      )}
      {(converted || checked) && (
        <div className="centered">
          {checked}
          {converted}
        </div>
      )}
    </>
  );
}
