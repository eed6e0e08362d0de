import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { StatusMark } from "../components/Badges";
import { useAnnounce } from "../components/Toasts";
import { ConnectionIcon, ReadOnlyMark } from "../connections/ConnectionMarks";
import { useConnections } from "../connections/ConnectionsProvider";
import { useCrawls } from "../crawl/CrawlProvider";
import { scopeRunMark } from "../crawl/useScopeCrawl";
import { workMark } from "../crawl/work";
import { useHealth } from "../health/HealthProvider";
import { scanMark } from "../health/ScanActivity";
import { exportLog } from "../lifecycle/exportLog";
import { INTERRUPTED } from "../lifecycle/interruptions";
import { useOperations } from "../operations/OperationsProvider";
import { describeProgress } from "../operations/RunProgress";
import { headline } from "../operations/summaries";
import type { RunState } from "../operations/useRunner";
import type { Mark } from "../text/labels";
import { shortenMiddle } from "../text/paths";
import { count } from "../text/quantities";
import { useUpgrade } from "../upgrade/UpgradeProvider";
import { useNavigation } from "./NavigationProvider";

function runStateMark(state: RunState): Mark | null {
  if (state.phase === "running") return { tone: "running", label: describeProgress(state) };
  if (state.phase === "idle") return state.problem && { tone: "failed", label: "The run could not go on" };
  const { tone, title } = headline(state.operation);
  return { tone, label: title };
}

export function StatusBar({ resumable }: { resumable: number }): ReactNode {
  const { current } = useConnections();
  const { wizardRunner, upgradeRunner, followUpRunner, reopenFollowUp } = useOperations();
  const { screen, goTo, showHistory } = useNavigation();
  const announce = useAnnounce();
  const upgrade = useUpgrade();
  const { running: scan } = useHealth();
  const upgradeInView = screen === "upgrade" && upgradeRunner.state.phase !== "running";
  const wizardInView = screen === "convert" && wizardRunner.state.phase !== "running";

  return (
    <footer className="status-bar" data-colour={current?.colour}>
      <ConnectionIcon connection={current} />
      {current ? (
        <>
          <strong className="clip">{current.name}</strong>
          <ReadOnlyMark connection={current} />
          <code className="clip" title={current.location}>
            {shortenMiddle(current.location, 70)}
          </code>
        </>
      ) : (
        "No connection"
      )}
      <span className="grow" />
      <CrawlLinks />
      <ScopeCrawlLink />
      <StatusLink mark={scan && screen !== "health" ? scanMark(scan) : null} onPress={() => goTo("health")} />
      <StatusLink
        mark={
          resumable
            ? { tone: "warning", label: `${count(resumable, "interrupted run")} to resume or undo` }
            : null
        }
        onPress={() => showHistory({ filter: INTERRUPTED })}
      />
      <StatusLink
        mark={wizardInView ? null : runStateMark(wizardRunner.state)}
        onPress={() => goTo("convert")}
      />
      <StatusLink
        mark={upgradeInView ? null : runStateMark(upgradeRunner.state)}
        onPress={() => upgrade.show("run")}
      />
      {followUpRunner.state.phase === "running" && (
        <StatusLink mark={runStateMark(followUpRunner.state)} onPress={reopenFollowUp} />
      )}
      <button title="Save the log as one file, for a bug report" onClick={() => announce(exportLog())}>
        <span className="status">
          <ScrollText />
          Export log…
        </span>
      </button>
    </footer>
  );
}

/** Crawls go on in connections that are not the current one, too. */
function CrawlLinks(): ReactNode {
  const { all, current, switchTo } = useConnections();
  const { workOf, several } = useCrawls();
  const { screen, goTo } = useNavigation();
  return all.map((connection) => {
    if (several.isRunning && several.run?.workspaces.includes(connection.name)) return null;
    const isCurrent = connection === current;
    const mark = workMark(workOf(connection.name));
    if (!mark || (isCurrent && screen === "inventory" && mark.tone !== "running")) return null;
    return (
      <StatusLink
        key={connection.name}
        mark={isCurrent ? mark : { ...mark, label: `${connection.name}: ${mark.label}` }}
        onPress={() => (isCurrent ? goTo("inventory") : switchTo(connection, "inventory"))}
      />
    );
  });
}

function ScopeCrawlLink(): ReactNode {
  const { run } = useCrawls().several;
  const { screen, goTo } = useNavigation();
  return (
    <StatusLink
      mark={screen === "workspaces" ? null : run && scopeRunMark(run)}
      onPress={() => goTo("workspaces")}
    />
  );
}

function StatusLink({ mark, onPress }: { mark: Mark | null; onPress: () => void }): ReactNode {
  if (!mark) return null;
  return (
    <button onClick={onPress}>
      <StatusMark mark={mark} />
    </button>
  );
}
