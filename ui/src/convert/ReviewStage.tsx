import { ArrowLeft, ArrowRight, FlaskConical, Save } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/commands";
import type { Review } from "../api/types";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Copyable } from "../components/Copy";
import { Figures, Footer, Stage } from "../components/Layout";
import { Loading, ProblemNotice } from "../components/Notices";
import { useAnnounce } from "../components/Toasts";
import { NoteInput } from "../operations/Approval";
import { useOperations } from "../operations/OperationsProvider";
import { PlanView } from "../operations/PlanView";
import { leftOut, planFigures } from "../operations/summaries";
import { useShortcut } from "../shell/shortcuts";
import { count, dateTime } from "../text/quantities";
import { Remedies } from "./Remedies";
import { SqlActions } from "./SqlActions";
import { TableOptions } from "./TableOptions";
import { useWizard } from "./WizardProvider";

export function ReviewStage(): ReactNode {
  const { plan, savedPlan, picks, note, change, leaveRun, run } = useWizard();
  const { state } = useOperations().wizardRunner;
  const announce = useAnnounce();
  const shown = savedPlan ?? plan.data;
  // An earlier plan stays in view while the next is made, but cannot be used.
  const usable = plan.loading || plan.problem ? undefined : shown;

  function save(): void {
    if (usable) announce(api.savePlan(usable.digest).then((path) => path && `Saved the plan as ${path}`));
  }
  function confirm(): void {
    if (usable?.confirmation) change({ confirming: usable });
  }
  useShortcut({ key: "s", command: true }, save);
  useShortcut({ key: "Enter", command: true }, confirm);

  const start = (
    <>
      <Button icon={ArrowLeft} onPress={() => leaveRun({ reviewing: false, savedPlan: null })}>
        Back
      </Button>
      <NoteInput note={note} onChange={(text) => change({ note: text })} />
    </>
  );
  return (
    <Stage label="Review">
      {shown && <Totals review={shown} usable={usable} replanning={plan.loading} />}
      {savedPlan && <Provenance review={savedPlan} />}
      {state.phase === "idle" && state.problem && (
        <ProblemNotice title="The run could not go on" problem={state.problem} />
      )}
      {plan.problem && (
        <ProblemNotice title="No plan could be made" problem={plan.problem} onRetry={plan.reload} />
      )}
      {shown ? (
        <PlanView
          plan={shown.plan}
          remedies={savedPlan ? undefined : (task) => <Remedies task={task} />}
          options={savedPlan ? undefined : (task) => <TableOptions task={task} />}
        />
      ) : plan.loading ? (
        <Loading>Reading {count(picks.size, "table")}. Nothing is written.</Loading>
      ) : (
        <span className="grow" />
      )}
      <Footer start={start}>
        <Button icon={Save} isDisabled={!usable} onPress={save}>
          Save plan…
        </Button>
        <Button
          icon={FlaskConical}
          isDisabled={!usable}
          onPress={() => usable && run(usable, "dry_run", null)}
        >
          Dry run
        </Button>
        <Button variant="primary" isDisabled={!usable?.confirmation} onPress={confirm}>
          Continue <ArrowRight />
        </Button>
      </Footer>
    </Stage>
  );
}

interface TotalsProps {
  review: Review;
  usable: Review | undefined;
  replanning: boolean;
}

function Totals({ review: { plan }, usable, replanning }: TotalsProps): ReactNode {
  const mark = replanning ? ({ tone: "running", label: "Planning again" } as const) : leftOut(plan);
  return (
    <div className="band totals row spread" aria-busy={replanning}>
      <Figures figures={planFigures(plan)} />
      <div className="row">
        <span role="status">{mark && <StatusMark mark={mark} />}</span>
        {usable && <SqlActions digest={usable.digest} tasks={plan.tasks} />}
      </div>
    </div>
  );
}

function Provenance({ review: { plan, digest } }: { review: Review }): ReactNode {
  return (
    <div className="toolbar">
      <span className="grow">
        Saved plan, made by {plan.created_by} on {dateTime(plan.created_at)}. Tables that changed since are
        skipped.
      </span>
      <Copyable text={digest} what="the plan digest" limit={24} />
    </div>
  );
}
