import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../components/Button";
import { CommitInput, Field } from "../components/Fields";
import { ProblemNotice } from "../components/Notices";
import { useConnections } from "../connections/ConnectionsProvider";
import { withoutOptions } from "../text/labels";
import { useInspector } from "./InspectorProvider";
import type { TableRef } from "./tableRefs";
import type { Reading } from "./useInspection";

interface InspectionProblemProps {
  problem: Problem;
  table: TableRef;
  reading: Reading;
}

/** Why a table or one of its versions could not be read, with whatever lifts that. */
export function InspectionProblem({ problem, table: { table }, reading }: InspectionProblemProps): ReactNode {
  const { choices, choose, reload, data } = reading;
  const { openFolder } = useConnections();
  const { close } = useInspector();
  const opening = useAction();
  const asksForFile = problem.code === "needs_metadata_file" || (!data && Boolean(choices.iceberg_metadata));
  const mayHoldTables =
    (problem.code === "not_a_table" || problem.code === "unsafe_location") && /[/\\]/.test(table);
  const title = choices.measure
    ? "The table could not be measured"
    : choices.version
      ? `That ${data?.inspection.version_word ?? "version"} could not be read`
      : "The table could not be read";

  return (
    <div className="inspection-problem stack">
      <ProblemNotice
        title={title}
        problem={{ ...problem, next_step: withoutOptions(problem.next_step) }}
        onRetry={reload}
      >
        {mayHoldTables && (
          <div className="row notice-actions">
            <Button
              icon={FolderOpen}
              isPending={opening.busy}
              onPress={() => opening.perform(() => openFolder(table).then(close))}
            >
              Open it as a folder of tables
            </Button>
          </div>
        )}
      </ProblemNotice>
      {opening.problem && <ProblemNotice problem={opening.problem} />}
      {asksForFile && (
        <Field label="Current Iceberg metadata file">
          <CommitInput
            className="mono"
            placeholder="Type the file's name, then press Enter"
            value={choices.iceberg_metadata ?? ""}
            onChange={(name) => choose({ iceberg_metadata: name || null })}
          />
        </Field>
      )}
    </div>
  );
}
