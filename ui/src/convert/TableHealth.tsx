/** What the review says of each table's health. */

import { HeartPulse } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { Cure, HealthFinding, Task } from "../api/types";
import { StatusMark, ToneIcon } from "../components/Badges";
import { Button } from "../components/Button";
import { Fact } from "../components/Layout";
import { Message } from "../components/Message";
import { Explained } from "../glossary/Explained";
import { noFindingsMark, SEVERITIES } from "../health/standing";
import { useInspector } from "../inspector/InspectorProvider";
import { useTaskTable } from "../inspector/taskTables";
import type { HealthCheck, HealthChecks } from "./useHealthChecks";
import { useTableOptions } from "./useTableOptions";
import { useWizard } from "./WizardProvider";

const OFFERS: Partial<Record<Cure["cure"], { option: "compact" | "rewrite"; offer: string; taken: string }>> =
  {
    convert_compacting: {
      option: "compact",
      offer: "Merge them in this conversion",
      taken: "Merge small files is on",
    },
    convert_rewriting: {
      option: "rewrite",
      offer: "Rewrite them in this conversion",
      taken: "Rewrite all files is on",
    },
  };

export function HealthFact({ task, checks }: { task: Task; checks: HealthChecks }): ReactNode {
  const check = checks.done.get(task.fqn);
  useEffect(() => checks.hurry(task.fqn));
  return (
    <Fact label="Health">
      {!check && <StatusMark mark={{ tone: "running", label: "Checking" }} />}
      {check?.findings.map((finding) => (
        <FindingLine key={finding.kind} finding={finding} task={task} />
      ))}
      {check?.problem && (
        <p className="muted">
          Unknown: <Message text={check.problem.message} />
        </p>
      )}
      {check && !check.problem && check.findings.length === 0 && (
        <span title={check.gaps.join("\n")}>
          <StatusMark mark={noFindingsMark(check.gaps)} />
        </span>
      )}
    </Fact>
  );
}

function FindingLine({ finding, task }: { finding: HealthFinding; task: Task }): ReactNode {
  const { severity, title, summary, cures } = finding;
  const { inspect } = useInspector();
  const { savedPlan } = useWizard();
  const [options, set] = useTableOptions(task);
  const table = useTaskTable()(task);
  const offers = savedPlan || options.refresh ? [] : cures.flatMap(({ cure }) => OFFERS[cure] ?? []);
  return (
    <div className="finding">
      <ToneIcon tone={SEVERITIES[severity].tone} />
      <div className="finding-text">
        <button
          className="link"
          title="Why, and the remedy"
          onClick={() => table && inspect(table, "health")}
        >
          {title}
        </button>
        <p>
          <Explained text={summary} />
        </p>
        {offers.map(({ option, offer, taken }) =>
          options[option] ? (
            <StatusMark key={option} mark={{ tone: "done", label: taken }} />
          ) : (
            <Button key={option} onPress={() => set({ [option]: true })}>
              {offer}
            </Button>
          ),
        )}
      </div>
    </div>
  );
}

/** Marks a table in the review's list, so that its findings are not missed while another is in view. */
export function HealthNote({ check }: { check: HealthCheck | undefined }): ReactNode {
  const [gravest] = check?.findings ?? [];
  if (!check || !gravest) return null;
  const label = check.findings.map(({ title }) => title).join(", ");
  return (
    <span
      className={`status tone-${SEVERITIES[gravest.severity].tone}`}
      role="img"
      aria-label={label}
      title={label}
    >
      <HeartPulse />
    </span>
  );
}
