import type { ReactNode } from "react";
import type { Task } from "../api/types";
import { CautionLines } from "../components/CautionLines";
import { Checkbox, CommitInput, Field, Select } from "../components/Fields";
import { findingsOf } from "../operations/TaskFacts";
import { MetadataFileField } from "./MetadataFileField";
import { PartitionEditor } from "./PartitionEditor";
import { RecordKeyEditor } from "./RecordKeyEditor";
import { useTableOptions } from "./useTableOptions";
import { useWizard } from "./WizardProvider";

/** The answers that a table's plan asks for. One that was given stays in view, so that it can be taken back. */
export function Remedies({ task }: { task: Task }): ReactNode {
  const [options, set] = useTableOptions(task);
  const { keyChoices, wantKeys, change } = useWizard();
  const code = "problem" in task.verdict ? task.verdict.problem.code : null;
  const inferred = task.impact?.inferred_partitions ?? [];
  const timeZone = options.time_zone ?? task.impact?.time_zone;
  const deltaToIceberg = task.source_format === "DELTA" && task.destination_format === "ICEBERG";
  const { columns, key_columns = [] } = task.impact ?? {};
  const remembered =
    task.destination_format === "HUDI" && options.record_key.length > 0 && keyChoices.get(task.fqn);
  const choices = columns ? { columns, key_columns } : remembered;

  return (
    <div className="remedies stack">
      {(options.accept_loss || findingsOf(task, "loss").length > 0) && (
        <Checkbox
          checked={options.accept_loss}
          onChange={(accept_loss) => set({ accept_loss })}
          hint="Only the rules and layout listed above are lost. No value changes."
        >
          Accept the loss
        </Checkbox>
      )}
      {!options.refresh && (deltaToIceberg || code === "needs_cutover" || options.iceberg_physical) && (
        <Checkbox
          checked={options.iceberg_physical}
          // A cutover loses other things than were accepted.
          onChange={(iceberg_physical) => set({ iceberg_physical, accept_loss: false })}
          hint={
            task.site
              ? "Copies the table into an Iceberg one, instead of turning on UniForm."
              : "Iceberg takes the table over, instead of reading it alongside Delta."
          }
        >
          Cut over to Iceberg
        </Checkbox>
      )}
      {choices && wantKeys.has(task.fqn) && options.record_key.length === 0 && (
        <CautionLines
          cautions={[
            "The advice was for upserts, which need a record key. Choose Native, and then its columns.",
          ]}
        />
      )}
      {choices && !options.refresh && (
        <RecordKeyEditor
          choices={choices}
          keys={options}
          onChange={(keys) => {
            change({ keyChoices: new Map(keyChoices).set(task.fqn, choices) });
            set(keys);
          }}
        />
      )}
      {!options.refresh &&
        (code === "needs_partitions" || inferred.length > 0 || options.partitions.length > 0) && (
          <PartitionEditor
            inferred={inferred}
            chosen={options.partitions}
            onChange={(partitions) => set({ partitions })}
          />
        )}
      {timeZone && (
        <Field label="Time zone of the timestamps in partition values">
          <Select
            label="Time zone"
            value={timeZone}
            choices={[...new Set(["UTC", timeZone, ...Intl.supportedValuesOf("timeZone")])].map(
              (zone) => [zone, zone] as const,
            )}
            onChange={(time_zone) => set({ time_zone })}
          />
        </Field>
      )}
      {(code === "needs_location" || options.location !== null) && (
        <Field label="Location of the new table" hint="An empty folder within an external location.">
          <CommitInput
            className="mono"
            placeholder="Type a storage URL, then press Enter"
            value={options.location ?? ""}
            onChange={(url) => set({ location: url || null })}
          />
        </Field>
      )}
      {(code === "needs_metadata_file" || options.iceberg_metadata !== null) && (
        <MetadataFileField
          value={options.iceberg_metadata}
          onChange={(name) => set({ iceberg_metadata: name })}
        />
      )}
    </div>
  );
}
