import type { ReactNode } from "react";
import { Route, ToneIcon } from "../../components/Badges";
import { CautionLines } from "../../components/CautionLines";
import { Notice } from "../../components/Notices";
import { Explained, explainedInTurn } from "../../glossary/Explained";
import { FORMATS, STRATEGIES } from "../../text/labels";
import { count } from "../../text/quantities";
import { ableTables, type Advised } from "./needs";

export function AdviceCard({ advised }: { advised: Advised }): ReactNode {
  const { source, tables, advice } = advised;
  const { headline, to, strategy, cost, reasons, cautions, not_in_place } = advice;
  const [title, ...explained] = explainedInTurn([headline, ...reasons]);
  const said = [headline, ...reasons].join("\n");
  const unable = tables.length - ableTables(advised).length;
  const subject = tables.length === 1 ? tables[0]?.name : count(tables.length, "table");
  return (
    <section className="card" aria-label={`Advice for ${subject}`}>
      <header className="row spread">
        {tables.length === 1 ? <code className="clip muted">{subject}</code> : <small>{subject}</small>}
        <Route of={{ source_format: source, destination_format: to }} />
      </header>
      <h2>{title}</h2>
      {not_in_place && <Notice tone="warning" title={<Explained text={not_in_place} />} />}
      {explained.map((reason, index) => (
        <p key={index}>{reason}</p>
      ))}
      {strategy && cost && (
        <p className="finding">
          <ToneIcon tone="done" />
          <span>
            <strong>{strategy === "uniform" ? "No copy" : STRATEGIES[strategy].label}.</strong>{" "}
            <Explained text={cost} after={said} />
          </span>
        </p>
      )}
      <CautionLines
        after={`${said}\n${cost}`}
        cautions={
          to && unable > 0
            ? [...cautions, `${count(unable, "table")} cannot be converted to ${FORMATS[to]} here.`]
            : cautions
        }
      />
    </section>
  );
}
