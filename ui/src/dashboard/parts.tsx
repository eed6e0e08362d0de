/** What the dashboard's cards are made of. */

import type { CSSProperties, ReactNode } from "react";
import { Toolbar } from "react-aria-components";
import type { ObjectFilter, Tally } from "../api/types";
import { useDashboardView } from "./DashboardProvider";
import { atStages, UPGRADED } from "./filters";
import { describe, figure } from "./measures";
import { STAGE_ORDER, STAGES } from "./stages";

interface CardProps {
  title: string;
  /** Its place in the page's grid, and its own rules. */
  className?: string;
  note?: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
}

export function Card({ title, className = "", note, tools, children }: CardProps): ReactNode {
  return (
    <section className={`card ${className}`} aria-label={title}>
      <header className="row">
        <h2>{title}</h2>
        <small className="grow clip">{note}</small>
        {tools}
      </header>
      {children}
    </section>
  );
}

interface OpenerProps {
  filter: ObjectFilter;
  /** Where the text alone does not say what it opens. */
  label?: string;
  /** What pointing at it shows, if that is more than its label. */
  title?: string;
  className?: string;
  style?: CSSProperties;
  children?: ReactNode;
}

/** A number or a bar, which opens the rows behind it. */
export function Opener({
  filter,
  label,
  title = label,
  className = "",
  style,
  children,
}: OpenerProps): ReactNode {
  const { opened, openRows } = useDashboardView();
  const isOpen = opened?.of === "objects" && JSON.stringify(opened.filter) === JSON.stringify(filter);
  return (
    <button
      className={`opener ${className}`}
      style={style}
      aria-label={label}
      title={title}
      aria-expanded={isOpen}
      onClick={() => openRows(filter)}
    >
      {children}
    </button>
  );
}

interface TallyProps {
  /** What is tallied, such as a schema's name. */
  name: string;
  tally: Tally;
  filter: ObjectFilter;
}

/** One piece for each stage that has something. `extent` is the share of its room that it fills. */
export function StageBar({ name, tally, filter, extent = 1 }: TallyProps & { extent?: number }): ReactNode {
  const { measure } = useDashboardView();
  return (
    <span className="stage-bar" style={{ "--extent": `${100 * extent}%` } as CSSProperties}>
      {STAGE_ORDER.filter((stage) => tally[stage][measure] > 0).map((stage) => (
        <Opener
          key={stage}
          className={`piece fill-${stage}`}
          style={{ flexGrow: (1000 * tally[stage][measure]) / tally.total[measure] }}
          label={`${name}, ${STAGES[stage].label.toLowerCase()}: ${describe(tally[stage])}`}
          filter={atStages([stage], filter)}
        />
      ))}
    </span>
  );
}

/** The upgraded, out of all. */
export function Fraction({ name, tally, filter }: TallyProps): ReactNode {
  const { measure } = useDashboardView();
  return (
    <span className="fraction">
      <Opener filter={atStages(UPGRADED, filter)} label={`${name}, upgraded: ${describe(tally.upgraded)}`}>
        {figure(tally.upgraded, measure)}
      </Opener>
      <span className="muted"> / </span>
      <Opener className="muted" filter={filter} label={`${name}: ${describe(tally.total)}`}>
        {figure(tally.total, measure)}
      </Opener>
    </span>
  );
}

/** One stop for Tab, within which the arrows move. */
export function Line({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Toolbar className="line" aria-label={label}>
      {children}
    </Toolbar>
  );
}

export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return <p className="nothing-here muted">{children}</p>;
}
