import { Check, CircleStop, Play, X } from "lucide-react";
import type { ReactNode } from "react";
import type { CrawlPhase, CrawlSummary } from "../api/types";
import { ToneIcon } from "../components/Badges";
import { Button } from "../components/Button";
import { ProblemNotice } from "../components/Notices";
import { hasNamespaces } from "../connections/catalogs";
import { useConnections } from "../connections/ConnectionsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { useCrawls } from "./CrawlProvider";
import { describeJob, FAILURES, type Job, PHASES, WHOLE_CRAWL } from "./work";

interface CrawlActivityProps {
  connection: string;
  /** Absent before the first crawl. */
  summary: Pick<CrawlSummary, "state"> | null;
  /** Whether the summary may be older than the work that has just ended. */
  isSettling: boolean;
}

/** What is being read now, or why the last crawl did not get to its end. */
export function CrawlActivity({ connection, summary, isSettling }: CrawlActivityProps): ReactNode {
  const { workOf, crawl, cancel, dismissFailure } = useCrawls();
  const work = workOf(connection);
  const state = work.crawl || isSettling ? null : summary?.state;
  const resume = (): void => crawl(connection, { ...WHOLE_CRAWL, resume: true });
  const stop = (): void => cancel(connection);
  return (
    <>
      {work.crawl && (
        <JobBand job={work.crawl} onCancel={stop}>
          <Steps current={work.crawl.progress?.phase} quick={work.request?.quick ?? false} />
        </JobBand>
      )}
      {work.details && <JobBand job={work.details} onCancel={work.crawl ? undefined : stop} />}
      {state === "running" && (
        <div className="activity" role="status">
          <ToneIcon tone="running" />
          The command line or another window is crawling this connection.
        </div>
      )}
      {state === "unfinished" && (
        <div className="activity unfinished">
          <ToneIcon tone="warning" />
          <p className="grow" role="status">
            <strong>The last crawl did not finish.</strong> What it read is kept, and it can go on from there.
          </p>
          <Button variant="primary" icon={Play} onPress={resume}>
            Resume
          </Button>
        </div>
      )}
      {work.failure && (
        <div className="crawl-failure">
          <ProblemNotice title={FAILURES[work.failure.of]} problem={work.failure.problem}>
            {work.failure.problem.code !== "invalid_input" && <ShowConnectionLink />}
          </ProblemNotice>
          <Button
            variant="quiet"
            icon={X}
            aria-label="Dismiss the problem"
            onPress={() => dismissFailure(connection)}
          />
        </div>
      )}
    </>
  );
}

function JobBand({
  job,
  onCancel,
  children,
}: {
  job: Job;
  onCancel?: () => void;
  children?: ReactNode;
}): ReactNode {
  const { done = 0, total = 0 } = job.progress ?? {};
  return (
    <div className="activity" role="group" aria-label="Progress">
      <ToneIcon tone="running" />
      <span className="grow clip">{describeJob(job)}</span>
      {children}
      {onCancel && (
        <Button icon={CircleStop} isDisabled={job.cancelling} onPress={onCancel}>
          Cancel
        </Button>
      )}
      <progress value={done} max={total || 1} aria-label={describeJob(job)} />
    </div>
  );
}

function ShowConnectionLink(): ReactNode {
  const { current, show } = useConnections();
  const { goTo } = useNavigation();
  if (!current || !hasNamespaces(current)) return null;
  return (
    <button
      className="link"
      onClick={() => {
        show(current);
        goTo("connections");
      }}
    >
      Show the connection
    </button>
  );
}

function Steps({ current, quick }: { current: CrawlPhase | undefined; quick: boolean }): ReactNode {
  const phases = (Object.keys(PHASES) as CrawlPhase[]).filter((phase) => !(quick && phase === "details"));
  const position = current ? phases.indexOf(current) : 0;
  return (
    <ol className="stepper" aria-label="Phases">
      {phases.map((phase, index) => (
        <li key={phase} aria-current={index === position ? "step" : undefined}>
          <span>{index < position ? <Check /> : index + 1}</span>
          {PHASES[phase].step}
        </li>
      ))}
    </ol>
  );
}
