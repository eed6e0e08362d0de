import { ArrowRightLeft, History } from "lucide-react";
import type { ReactNode } from "react";
import type { Inspection } from "../api/types";
import { Age } from "../components/Age";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { RegisterButton } from "../register/RegisterButton";
import { count, dateTime } from "../text/quantities";
import { ConvertButton } from "./ConvertButton";
import type { Reading } from "./useInspection";
import { useLeaving } from "./useLeaving";

/** Says which version is in view. It is always there, so that picking another moves nothing. */
export function VersionBar({ inspection, reading }: { inspection: Inspection; reading: Reading }): ReactNode {
  const { state, timeline, version_word: word, inspected_at, connection } = inspection;
  const { uncover } = useLeaving();
  if (state.is_current) {
    return (
      <footer className="footer">
        <small className="grow clip">
          Read <Age of={inspected_at} />
          {connection && ` in ${connection}`}
        </small>
        {!connection && (
          <RegisterButton
            path={inspection.fqn}
            name={inspection.name}
            uniformAs={
              inspection.uniform ? (inspection.format === "ICEBERG" ? "ICEBERG" : "DELTA") : undefined
            }
            icebergMetadata={reading.choices.iceberg_metadata}
            onOpen={uncover}
          />
        )}
        <ConvertButton inspection={inspection} icon={ArrowRightLeft}>
          Convert…
        </ConvertButton>
      </footer>
    );
  }
  const at = timeline.find(({ id }) => id === state.version)?.at;
  const gone = state.missing_files ?? 0;
  return (
    <footer className="footer earlier">
      <History />
      <p className="clip" role="status">
        <strong>
          As of {word} {state.version}
        </strong>
        {at && <span className="muted">, {dateTime(at)}</span>}
      </p>
      {gone > 0 && (
        <StatusMark
          mark={{ tone: "warning", label: `${count(gone, "file")} ${gone === 1 ? "is" : "are"} gone` }}
        />
      )}
      <span className="grow" />
      <Button onPress={() => reading.choose({ version: null })}>{`Back to the current ${word}`}</Button>
    </footer>
  );
}
