import { BookPlus } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { api } from "../api/commands";
import type { ConvertOptions, RegisterRequest, Task } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Checkbox, Field, Select } from "../components/Fields";
import { Empty } from "../components/Notices";
import { MetadataFileField } from "../convert/MetadataFileField";
import { PartitionEditor } from "../convert/PartitionEditor";
import { type RegisterFollowUp, useOperations } from "../operations/OperationsProvider";
import { findingsOf } from "../operations/TaskFacts";
import { FORMATS } from "../text/labels";
import { ReviewedPlan } from "../upgrade/dialogs/ReviewedPlan";
import { EntryFields, useCatalogs } from "./EntryFields";
import { lacksSchema } from "./entryNames";

/** The plan that enters a table in a catalog. Every change makes a new one. */
export function RegisterPreview({ followUp }: { followUp: RegisterFollowUp }): ReactNode {
  const { openFollowUp } = useOperations();
  const { request, isUniform } = followUp;
  const isUnplaced = lacksSchema(request.entry, useCatalogs());
  const plan = useCallback(() => api.planRegister(request), [request]);
  const query = useQuery(isUnplaced ? null : plan);
  const change = (parts: Partial<RegisterRequest>): void =>
    openFollowUp({ ...followUp, request: { ...request, ...parts } });
  const setOptions = (parts: Partial<ConvertOptions>): void =>
    change({ options: { ...request.options, ...parts } });

  const choices = (
    <div className="band register-choices">
      <EntryFields
        entry={request.entry}
        // Another entry loses other things than were accepted.
        onChange={(entry) => change({ entry, options: { ...request.options, accept_loss: false } })}
      />
      {isUniform && (
        <Field label="Format">
          <Select
            label="Format"
            value={request.format ?? "DELTA"}
            choices={(["DELTA", "ICEBERG"] as const).map((format) => [format, FORMATS[format]] as const)}
            onChange={(format) => change({ format })}
          />
        </Field>
      )}
    </div>
  );
  return (
    <ReviewedPlan
      query={query}
      nothing="There is nothing to register."
      options={choices}
      unasked={
        <Empty icon={BookPlus} title="Choose a schema">
          Or type the table’s whole name. The plan appears here, and nothing is changed yet.
        </Empty>
      }
      remedies={(task) => <Remedies task={task} options={request.options} onChange={setOptions} />}
    />
  );
}

interface RemediesProps {
  task: Task;
  options: ConvertOptions;
  onChange: (parts: Partial<ConvertOptions>) => void;
}

function Remedies({ task, options, onChange }: RemediesProps): ReactNode {
  const code = "problem" in task.verdict ? task.verdict.problem.code : null;
  return (
    <div className="remedies stack">
      {(options.accept_loss || findingsOf(task, "loss").length > 0) && (
        <Checkbox checked={options.accept_loss} onChange={(accept_loss) => onChange({ accept_loss })}>
          Accept the loss
        </Checkbox>
      )}
      {(code === "needs_partitions" || options.partitions.length > 0) && (
        <PartitionEditor
          inferred={[]}
          chosen={options.partitions}
          onChange={(partitions) => onChange({ partitions })}
        />
      )}
      {(code === "needs_metadata_file" || options.iceberg_metadata !== null) && (
        <MetadataFileField
          value={options.iceberg_metadata}
          onChange={(name) => onChange({ iceberg_metadata: name })}
        />
      )}
    </div>
  );
}
