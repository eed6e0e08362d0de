import { HeartPulse } from "lucide-react";
import type { ReactNode } from "react";
import type { HealthFinding, Inspection } from "../../api/types";
import { StatusMark } from "../../components/Badges";
import { CautionLines } from "../../components/CautionLines";
import { Figures } from "../../components/Layout";
import { Empty, Notice } from "../../components/Notices";
import { Path } from "../../components/Path";
import { Statement } from "../../components/Statement";
import { explainedInTurn } from "../../glossary/Explained";
import { noFindingsMark, SEVERITIES } from "../../health/standing";
import { CureButton } from "./CureButton";

export function HealthTab({ inspection }: { inspection: Inspection }): ReactNode {
  const { health, gaps, state, version_word } = inspection;
  return (
    <div className="detail">
      {!state.is_current && (
        <Notice tone="neutral" title={`Health is that of the current ${version_word}.`} />
      )}
      {health.length === 0 && (
        <Empty icon={HeartPulse} title={noFindingsMark(gaps).label}>
          {gaps.length > 0
            ? "Nothing is wrong in what could be checked."
            : "Nothing is wrong with its files, its partitions or its history."}
        </Empty>
      )}
      {health.map((finding, index) => (
        <FindingCard key={finding.kind} finding={finding} inspection={inspection} isFirst={index === 0} />
      ))}
      {gaps.length > 0 && (
        <Notice tone="neutral" title="Not checked">
          {explainedInTurn(gaps).map((gap, index) => (
            <p key={index}>{gap}</p>
          ))}
        </Notice>
      )}
    </div>
  );
}

interface FindingCardProps {
  finding: HealthFinding;
  inspection: Inspection;
  isFirst: boolean;
}

function FindingCard({ finding, inspection, isFirst }: FindingCardProps): ReactNode {
  const { title, severity, figures, examples, cures, statement, cautions } = finding;
  const [summary, why, remedy] = explainedInTurn([finding.summary, finding.why, finding.remedy]);
  const mark = SEVERITIES[severity];
  return (
    <section className={`card health-finding ${mark.tone}`} aria-label={title}>
      <header className="row spread">
        <h2>{title}</h2>
        <StatusMark mark={mark} />
      </header>
      <p>{summary}</p>
      {figures.length > 0 && <Figures figures={figures.map(({ label, text }) => [label, text])} />}
      <dl className="reasoning">
        <dt>Why it matters</dt>
        <dd>{why}</dd>
        {examples.length > 0 && (
          <>
            <dt>Such as</dt>
            <dd className="examples">
              {examples.map((example) => (
                <Path key={example} path={example} />
              ))}
            </dd>
          </>
        )}
        <dt>Remedy</dt>
        <dd>
          <p>{remedy}</p>
          {cures.length > 0 && (
            <div className="row wrap">
              {cures.map((cure, index) => (
                <CureButton key={index} cure={cure} inspection={inspection} isLead={isFirst && index === 0} />
              ))}
            </div>
          )}
        </dd>
        {statement && (
          <>
            <dt>In Spark</dt>
            <dd>
              <Statement label={title} sql={statement} />
              <CautionLines cautions={cautions} />
            </dd>
          </>
        )}
      </dl>
    </section>
  );
}
