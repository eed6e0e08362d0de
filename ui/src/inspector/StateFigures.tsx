import type { ReactNode } from "react";
import type { Inspection } from "../api/types";
import { Fact } from "../components/Layout";
import { bytes, number } from "../text/quantities";
import { isOnDatabricks } from "./tableRefs";
import type { Reading } from "./useInspection";
import { capitalised, CHANGE_FILES } from "./words";

const UNKNOWN = <span className="unknown">Unknown</span>;

export function StateFigures({
  inspection,
  reading,
}: {
  inspection: Inspection;
  reading: Reading;
}): ReactNode {
  const { state, version_word } = inspection;
  const isMeasuring = reading.loading && reading.choices.measure === true;
  const canCount = state.rows === null && !state.missing_files && !reading.data?.request.measure;
  return (
    <dl className="figures" aria-label="Figures">
      <Fact label="Rows">
        {state.rows === null ? UNKNOWN : number(state.rows)}
        {canCount && (
          <button
            className="link"
            title={isOnDatabricks(inspection) ? "Runs a query that scans the table" : "Reads the data files"}
            disabled={reading.loading}
            onClick={() => reading.choose({ measure: true })}
          >
            {isMeasuring ? "Counting…" : "Count them"}
          </button>
        )}
      </Fact>
      <Fact label="Data files">{state.files === null ? UNKNOWN : number(state.files)}</Fact>
      <Fact label="Size">{state.bytes === null ? UNKNOWN : bytes(state.bytes)}</Fact>
      {Boolean(state.change_files) && (
        <Fact label={CHANGE_FILES[inspection.format]}>{number(state.change_files ?? 0)}</Fact>
      )}
      <Fact label="Columns">{number(state.columns.length)}</Fact>
      {Boolean(state.layout?.partition_count) && (
        <Fact label="Partitions">{number(state.layout?.partition_count ?? 0)}</Fact>
      )}
      {state.version !== null && (
        <Fact label={state.is_current ? capitalised(version_word) : `Earlier ${version_word}`}>
          <span className={state.is_current ? undefined : "tone-running"}>{state.version}</span>
        </Fact>
      )}
    </dl>
  );
}
