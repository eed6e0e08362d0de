import { CircleStop, type LucideIcon, Play, Power } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import { lifecycleApi, watchClosing } from "../api/lifecycle";
import type { UnderWay } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Footer } from "../components/Layout";
import { Notice, ProblemNotice } from "../components/Notices";

const POLL_MS = 500;

const CONSEQUENCES = {
  run: {
    stop: "What is in progress is finished or turned back, and the rest is not started. Nothing is left half done.",
    now: "Tables in progress may be unusable until you resume or undo the run. The next start offers both.",
  },
  crawl: {
    stop: "Its requests are cancelled. What it has read is kept, and you can resume it later.",
    now: "What it has read is kept. A statement that it has sent may run on in the warehouse.",
  },
};

/** Asks what is to become of a run or a crawl when the window is closed on it. */
export function CloseDialog(): ReactNode {
  const [work, setWork] = useState<UnderWay | null>(null);
  useEffect(() => {
    const watching = watchClosing((asked) => {
      setWork(asked);
      void lifecycleApi.underWay();
    });
    return () => void watching.then((stop) => stop());
  }, []);
  return work && <Question work={work} onStay={() => setWork(null)} />;
}

function Question({ work, onStay }: { work: UnderWay; onStay: () => void }): ReactNode {
  const hasEnded = useHasEnded();
  const stopping = useAction();
  const isWanted = useRef(true);
  const noun = work.run ? "run" : "crawl";
  const subject = work.run && work.crawl ? "the run and the crawl" : `the ${noun}`;
  const quit = (): void => void lifecycleApi.quit();

  function stay(): void {
    isWanted.current = false;
    onStay();
  }
  function stopAndClose(): void {
    stopping.perform(() => lifecycleApi.stopEverything().then(() => isWanted.current && lifecycleApi.quit()));
  }

  if (stopping.busy) {
    return (
      <Dialog key="stopping" title={`Stopping ${subject}`} onClose={stay}>
        <div className="dialog-body stack">
          <Notice tone="running" title="Lakeshift closes as soon as it is safe.">
            <p>{CONSEQUENCES[noun].stop}</p>
          </Notice>
          <p className="muted">If you close now instead: {lowerFirst(CONSEQUENCES[noun].now)}</p>
        </div>
        <Footer>
          <Button autoFocus onPress={stay}>
            Stay open afterwards
          </Button>
          <Button variant={work.run ? "danger" : "plain"} onPress={quit}>
            Close now
          </Button>
        </Footer>
      </Dialog>
    );
  }
  if (hasEnded) {
    return (
      <Dialog key="ended" title={`The ${noun} has ended`} onClose={stay}>
        <p className="dialog-body">Nothing is under way any more, so closing cuts nothing short.</p>
        <Footer>
          <Button autoFocus onPress={stay}>
            See the result
          </Button>
          <Button variant="primary" onPress={quit}>
            Close Lakeshift
          </Button>
        </Footer>
      </Dialog>
    );
  }
  return (
    <Dialog
      title={work.run && work.crawl ? "A run and a crawl are under way" : `A ${noun} is under way`}
      onClose={stay}
    >
      <div className="dialog-body ways-out">
        {stopping.problem && <ProblemNotice problem={stopping.problem} />}
        <Way autoFocus icon={Play} label="Keep running" onPress={stay}>
          The window stays open, and nothing changes.
        </Way>
        <Way icon={CircleStop} label="Stop safely, then close" onPress={stopAndClose}>
          {CONSEQUENCES[noun].stop}
        </Way>
        <Way isRisky={work.run} icon={Power} label="Close now" onPress={quit}>
          {CONSEQUENCES[noun].now}
        </Way>
      </div>
    </Dialog>
  );
}

function lowerFirst(sentence: string): string {
  return sentence.charAt(0).toLowerCase() + sentence.slice(1);
}

function useHasEnded(): boolean {
  const [hasEnded, setHasEnded] = useState(false);
  useEffect(() => {
    const timer = setInterval(() => void lifecycleApi.underWay().then((work) => setHasEnded(!work)), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return hasEnded;
}

interface WayProps {
  icon: LucideIcon;
  label: string;
  isRisky?: boolean;
  autoFocus?: boolean;
  onPress: () => void;
  children: string;
}

function Way({ icon: Icon, label, isRisky, children, ...press }: WayProps): ReactNode {
  const consequence = useId();
  return (
    <AriaButton
      {...press}
      className={isRisky ? "way-out risky" : "way-out"}
      aria-label={label}
      aria-describedby={consequence}
    >
      <Icon />
      <strong>{label}</strong>
      <span id={consequence} className="muted">
        {children}
      </span>
    </AriaButton>
  );
}
