import { type ReactNode, useCallback } from "react";
import { inspectApi } from "../api/inspect";
import type { ErrorCode, MaintenanceRequest } from "../api/types";
import { useQuery } from "../api/useQuery";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Checkbox, CommitInput } from "../components/Fields";
import { Footer } from "../components/Layout";
import { Loading, ProblemNotice } from "../components/Notices";
import { Explained } from "../glossary/Explained";
import { count } from "../text/quantities";
import { Approve } from "./Approve";
import { type MaintenanceFollowUp, useOperations } from "./OperationsProvider";
import { PlanView } from "./PlanView";

const HOURS = /^\d{1,9}$/;

export function MaintenancePreview({ followUp }: { followUp: MaintenanceFollowUp }): ReactNode {
  const { request, hoursText } = followUp;
  const { openFollowUp, closeFollowUp } = useOperations();
  const { data, loading, problem, reload } = useQuery(
    useCallback(() => inspectApi.planMaintenance(request), [request]),
  );
  const isMistyped = hoursText !== "" && !HOURS.test(hoursText);
  const usable = loading || problem || isMistyped ? undefined : data;
  const isRefused = (code: ErrorCode): boolean =>
    data?.plan.tasks.some(({ verdict }) => "problem" in verdict && verdict.problem.code === code) ?? false;
  const change = (parts: Partial<MaintenanceRequest>, text = hoursText): void =>
    openFollowUp({ ...followUp, hoursText: text, request: { ...request, ...parts } });

  const remedies = (): ReactNode => (
    <div className="remedies stack">
      {(isRefused("short_retention") || request.accept_short_retention) && (
        <Checkbox
          checked={request.accept_short_retention}
          onChange={(accept_short_retention) => change({ accept_short_retention })}
          hint="A vacuum can then remove the files that a running query or write still needs, which corrupts the table. Time travel cannot undo that."
        >
          Accept a retention under seven days
        </Checkbox>
      )}
      {isRefused("needs_retention") && request.retain_hours !== null && (
        <div className="row">
          <Button
            isDisabled={!usable}
            onPress={() =>
              openFollowUp({
                ...followUp,
                request: { ...request, action: "set_retention" },
                afterwards: followUp,
              })
            }
          >
            {`Set the retention to ${count(request.retain_hours, "hour")} first…`}
          </Button>
        </div>
      )}
    </div>
  );
  return (
    <>
      {(request.action === "vacuum" || request.action === "set_retention") && (
        <div className="toolbar retention">
          <strong>
            <Explained text="Retention" />
          </strong>
          <CommitInput
            aria-label="Retention in hours"
            inputMode="numeric"
            placeholder={request.action === "vacuum" ? "The table’s own" : "168"}
            value={hoursText}
            // A consent holds for the hours that it was given for.
            onChange={(text) =>
              change(
                { retain_hours: HOURS.test(text) ? Number(text) : null, accept_short_retention: false },
                text,
              )
            }
          />
          <span className="muted grow">hours. Seven days are 168.</span>
          {isMistyped && <StatusMark mark={{ tone: "failed", label: "Type a whole number of hours" }} />}
          {loading && data && <StatusMark mark={{ tone: "running", label: "Planning again" }} />}
        </div>
      )}
      {problem && <ProblemNotice title="No plan could be made" problem={problem} onRetry={reload} />}
      {data && <PlanView plan={data.plan} remedies={remedies} />}
      {!data &&
        (loading ? (
          <Loading>Checking the table. Nothing is changed yet.</Loading>
        ) : (
          <span className="grow" />
        ))}
      {usable?.confirmation ? (
        <Approve key={usable.digest} review={usable} confirmation={usable.confirmation} />
      ) : (
        <Footer>
          <Button onPress={closeFollowUp}>Cancel</Button>
        </Footer>
      )}
    </>
  );
}
