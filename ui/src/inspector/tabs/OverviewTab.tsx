import type { ReactNode } from "react";
import type { Inspection, TableState } from "../../api/types";
import { StatusMark, ToneIcon } from "../../components/Badges";
import { Button } from "../../components/Button";
import { Capped } from "../../components/Capped";
import { Copyable } from "../../components/Copy";
import { Fact, Facts } from "../../components/Layout";
import { Message } from "../../components/Message";
import { Explained, explainedInTurn } from "../../glossary/Explained";
import { noFindingsMark, SEVERITIES } from "../../health/standing";
import { FORMATS } from "../../text/labels";
import { dateTime } from "../../text/quantities";
import type { Reading } from "../useInspection";
import { partitionText, WRITE_MODES } from "../words";

interface OverviewTabProps {
  inspection: Inspection;
  reading: Reading;
  onShowHealth: () => void;
}

export function OverviewTab({ inspection, reading, onShowHealth }: OverviewTabProps): ReactNode {
  const { state, health, gaps, format, uniform, other_formats, location, fqn, timeline, version_word } =
    inspection;
  const latest = timeline.find(({ id }) => id === state.version);
  return (
    <div className="detail overview">
      <Facts>
        <Fact label={state.is_current ? "Health" : "Health now"}>
          {health.length === 0 && <StatusMark mark={noFindingsMark(gaps)} />}
          {health.map(({ kind, severity, title, summary }) => (
            <p key={kind} className="finding">
              <ToneIcon tone={SEVERITIES[severity].tone} />
              <span className="finding-text">
                <button className="link" onClick={onShowHealth}>
                  {title}
                </button>
                <span className="muted">
                  <Message text={summary} />
                </span>
              </span>
            </p>
          ))}
        </Fact>
        {latest && (
          <Fact label={`Last ${version_word}`}>
            <p>
              {latest.operation}
              {latest.at && `, ${dateTime(latest.at)}`}{" "}
              <span className="muted">{latest.writer && `by ${latest.writer}`}</span>
            </p>
          </Fact>
        )}
        <Fact label="Format">
          <p>
            <Explained text={uniform ? `${FORMATS[format]} with UniForm` : FORMATS[format]} />
          </p>
          {other_formats.length > 0 && (
            <div className="row wrap">
              <span className="muted">The folder also holds another format’s metadata.</span>
              {other_formats.map((other) => (
                <Button key={other} onPress={() => reading.choose({ format: other, version: null })}>
                  {`Read it as ${FORMATS[other]}`}
                </Button>
              ))}
            </div>
          )}
        </Fact>
        {state.protocol && (
          <Fact label={<Explained text="Protocol" />}>
            <p>{state.protocol}</p>
          </Fact>
        )}
        {state.features.length > 0 && (
          <Fact label="Features">
            <ul className="tags">
              {state.features.map((feature) => (
                <li key={feature}>
                  <Explained text={feature} />
                </li>
              ))}
            </ul>
          </Fact>
        )}
        {state.write_mode && (
          <Fact label="Updates">
            <p>
              <Explained text={WRITE_MODES[state.write_mode]} />
            </p>
          </Fact>
        )}
        <Partitioning state={state} />
        {location && location !== fqn && (
          <Fact label="Location">
            <Copyable text={location} what="the location" limit={200} />
          </Fact>
        )}
        <Sentences label="Notes" texts={state.notes} />
        <Sentences label="Not checked" texts={gaps} />
        <Properties state={state} />
      </Facts>
    </div>
  );
}

function Partitioning({ state: { partitioning } }: { state: TableState }): ReactNode {
  return (
    <Fact label="Partitioned by">
      {partitioning.length === 0 ? (
        <span className="muted">Not partitioned</span>
      ) : (
        <div className="row wrap">
          <ul className="tags">
            {partitioning.map(partitionText).map((text, index) => (
              <li key={index}>{text}</li>
            ))}
          </ul>
          {partitioning.some(({ transform }) => transform !== null) && (
            <small>
              <Explained text="Hidden partitioning" />
            </small>
          )}
        </div>
      )}
    </Fact>
  );
}

function Sentences({ label, texts }: { label: string; texts: string[] }): ReactNode {
  if (texts.length === 0) return null;
  return (
    <Fact label={label}>
      {explainedInTurn(texts).map((text, index) => (
        <p key={index}>{text}</p>
      ))}
    </Fact>
  );
}

function Properties({ state }: { state: TableState }): ReactNode {
  const properties = Object.entries(state.properties);
  return (
    <Fact label="Properties">
      {properties.length === 0 && <span className="muted">None</span>}
      <Capped items={properties} limit={12}>
        {(shown) =>
          shown.length > 0 && (
            <ul className="properties">
              {shown.map(([name, value]) => (
                <li key={name}>
                  <code className="muted">{name}</code>
                  <code>{value}</code>
                </li>
              ))}
            </ul>
          )
        }
      </Capped>
    </Fact>
  );
}
