import { CircleStop } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { Facts, Footer, Stage } from "../components/Layout";
import { useAnnounce } from "../components/Toasts";
import { kindOf, nounOf } from "../text/labels";
import { count, dateTime, number, sum } from "../text/quantities";
import { fractionDone, liveSteps, progressMark } from "./progress";
import { RunOutcome } from "./RunView";
import { counted } from "./summaries";
import { TaskBrowser } from "./TaskBrowser";
import { RecordedSteps } from "./TaskFacts";
import type { Running } from "./useRunner";

export function describeProgress({ kind, dryRun, cancelling, tasks }: Running): string {
  const activity = cancelling
    ? kind === "upgrade"
      ? "Stopping"
      : "Cancelling"
    : dryRun
      ? "Dry run"
      : kindOf(
          kind,
          tasks.map(({ task }) => task),
        ).ongoing;
  const objects = counted(tasks, ({ task }) => task);
  const finished = objects.filter((task) => task.finished).length;
  const noun = nounOf(tasks.slice(0, 1).map(({ task }) => task));
  return `${activity}: ${number(finished)} of ${count(objects.length, noun)} finished`;
}

export function RunProgress({
  running,
  onCancel,
}: {
  running: Running;
  onCancel: () => Promise<null>;
}): ReactNode {
  const announce = useAnnounce();
  const { tasks, cancelling, operationId, stopAt } = running;
  const underWay = tasks.findIndex((task) => task.step !== null && !task.finished);
  const hint = cancelling
    ? "What is under way is being finished or rolled back."
    : `You can leave this view: the run continues.${stopAt ? ` Nothing new starts after ${dateTime(stopAt)}.` : ""}`;
  return (
    <Stage label="Run">
      <div className="band stack">
        <h2 role="status">{describeProgress(running)}</h2>
        <progress value={sum(tasks, fractionDone)} max={tasks.length} aria-label="Whole batch" />
      </div>
      <TaskBrowser
        items={tasks}
        suggested={Math.max(0, underWay)}
        describe={(item) => ({
          task: item.task,
          mark: progressMark(item),
          fraction: item.finished ? undefined : fractionDone(item),
        })}
      >
        {(item) =>
          item.finished ? (
            <RunOutcome run={item.finished} />
          ) : (
            <Facts>
              <RecordedSteps steps={liveSteps(item)} within={item.withinStep} />
            </Facts>
          )
        }
      </TaskBrowser>
      <Footer start={<span className="muted clip">{hint}</span>}>
        <Button
          icon={CircleStop}
          isDisabled={operationId === null}
          isPending={cancelling}
          onPress={() => announce(onCancel())}
        >
          {running.kind === "upgrade" ? "Stop" : "Cancel run"}
        </Button>
      </Footer>
    </Stage>
  );
}
