import type { ReactNode } from "react";
import type { HealthTally } from "../api/types";
import { Age } from "../components/Age";
import { ToneIcon } from "../components/Badges";
import { type HealthFilter, SEVERITIES, type Standing, STANDINGS } from "../health/standing";
import { useNavigation } from "../shell/NavigationProvider";
import type { Mark } from "../text/labels";
import { count, number } from "../text/quantities";
import { useDashboardView } from "./DashboardProvider";
import { Card, Line, Nothing } from "./parts";

/** Good to bad, as the other bars run. */
const FILLS: [Standing, string][] = [
  ["healthy", "verified"],
  ["with_warnings", "blocked"],
  ["in_danger", "failed"],
  ["unreadable", "skipped"],
];

export function HealthCard({ health }: { health: HealthTally }): ReactNode {
  const { opened, open } = useDashboardView();
  const { goTo } = useNavigation();
  const { checked, healthy, findings, oldest_check } = health;
  const opener = (
    filter: HealthFilter,
    label: string,
    className: string,
    content?: ReactNode,
    share?: number,
  ): ReactNode => (
    <button
      key={label}
      className={`opener ${className}`}
      style={{ flexGrow: share }}
      aria-label={label}
      title={label}
      aria-expanded={opened?.of === "health" && JSON.stringify(opened.filter) === JSON.stringify(filter)}
      onClick={() => open({ of: "health", filter })}
    >
      {content}
    </button>
  );
  const entry = (filter: HealthFilter, { label, tone }: Mark, tables: number): ReactNode =>
    opener(
      filter,
      `${label}: ${count(tables, "table")}`,
      "",
      <>
        <ToneIcon tone={tone} />
        <span className="grow clip">{label}</span> {number(tables)}
      </>,
    );
  const present = FILLS.filter(([standing]) => health[standing] > 0);

  return (
    <Card
      title="Table health"
      className="side-figure health-card"
      note={
        oldest_check && (
          <>
            Oldest check <Age of={oldest_check} />
          </>
        )
      }
      tools={
        <button className="link" onClick={() => goTo("health")}>
          Open Health
        </button>
      }
    >
      {checked === 0 ? (
        <Nothing>No table has been checked. A scan finds small files, missing files and more.</Nothing>
      ) : (
        <div className="health-figures">
          <div>
            <p className="lead">
              {opener(
                { standing: "healthy" },
                count(healthy, "healthy table"),
                "",
                <strong>{number(healthy)}</strong>,
              )}{" "}
              of {opener({}, count(checked, "checked table"), "", count(checked, "checked table"))}{" "}
              {healthy === 1 ? "is" : "are"} healthy
            </p>
            <Line label="Health">
              <span className="stage-bar">
                {present.map(([standing, fill]) =>
                  opener(
                    { standing },
                    `${STANDINGS[standing].label}: ${count(health[standing], "table")}`,
                    `piece fill-${fill}`,
                    null,
                    (1000 * health[standing]) / checked,
                  ),
                )}
              </span>
            </Line>
            <div className="entries">
              {present.map(([standing]) => entry({ standing }, STANDINGS[standing], health[standing]))}
            </div>
          </div>
          {findings.length > 0 && (
            <div className="entries found" role="group" aria-label="Findings">
              {findings.map(({ kind, label, severity, tables }) =>
                entry({ finding: kind }, { label, tone: SEVERITIES[severity].tone }, tables),
              )}
            </div>
          )}
        </div>
      )}
    </Card>
  );
}
