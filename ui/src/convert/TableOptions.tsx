import type { ReactNode } from "react";
import type { ConvertOptions, Task } from "../api/types";
import { Button } from "../components/Button";
import { Checkbox } from "../components/Fields";
import { Fact } from "../components/Layout";
import { count } from "../text/quantities";
import { sharedOptions, withSharedOptions } from "./picks";
import { useTableOptions } from "./useTableOptions";
import { useWizard } from "./WizardProvider";

const FOLDER_TEXTS = {
  verifyHint: "Reads all the data, to compare checksums.",
  rewrite: "Rewrite all files",
  rewriteHint: "Even those that could stay as they are.",
  noBackupHint: "Deleted once verified, so there is no undo.",
};

const WORKSPACE_TEXTS: typeof FOLDER_TEXTS = {
  verifyHint: "Compares checksums even in place. A copy always does.",
  rewrite: "Always copy",
  rewriteHint: "Even a table that could be converted in place.",
  noBackupHint: "A copy's source is dropped last, so there is no undo.",
};

export function TableOptions({ task }: { task: Task }): ReactNode {
  const { picks, change } = useWizard();
  const [chosen, set] = useTableOptions(task);
  const { verify, rewrite, no_backup, compact, basic, map_by_id, widen_types, iceberg_version } = chosen;
  const convertsFiles = !task.site && !chosen.refresh;
  const icebergToDelta = task.source_format === "ICEBERG" && task.destination_format === "DELTA";
  const texts = task.site ? WORKSPACE_TEXTS : FOLDER_TEXTS;
  const othersDiffer = [...picks.values()].some(({ options }) =>
    Object.entries(sharedOptions(chosen, options)).some(
      ([key, value]) => options[key as keyof ConvertOptions] !== value,
    ),
  );
  return (
    <Fact label="Options">
      <div className="options">
        <Checkbox
          checked={verify === "full"}
          onChange={(full) => set({ verify: full ? "full" : "standard" })}
          hint={texts.verifyHint}
        >
          Verify every row
        </Checkbox>
        {!chosen.refresh && (
          <Checkbox checked={rewrite} onChange={(on) => set({ rewrite: on })} hint={texts.rewriteHint}>
            {texts.rewrite}
          </Checkbox>
        )}
        <Checkbox checked={no_backup} onChange={(on) => set({ no_backup: on })} hint={texts.noBackupHint}>
          Keep no backup
        </Checkbox>
        {convertsFiles && (
          <Checkbox
            checked={compact}
            onChange={(on) => set({ compact: on })}
            hint="Compaction by partition, up to 128 MB a file."
          >
            Merge small files
          </Checkbox>
        )}
        {convertsFiles && ![task.source_format, task.destination_format].includes("PARQUET") && (
          <Checkbox
            checked={basic}
            onChange={(on) => set({ basic: on })}
            hint="Rewrites files with deleted rows or renamed columns."
          >
            Suit old readers
          </Checkbox>
        )}
        {convertsFiles && !basic && icebergToDelta && (
          <Checkbox
            checked={map_by_id}
            onChange={(on) => set({ map_by_id: on })}
            hint="Column mapping keeps more files after a rename. Some readers ignore ids."
          >
            Map columns by id
          </Checkbox>
        )}
        {convertsFiles && !basic && icebergToDelta && (
          <Checkbox
            checked={widen_types}
            onChange={(on) => set({ widen_types: on })}
            hint="Type widening keeps files with narrower types. Readers need Delta 4.0."
          >
            Widen types
          </Checkbox>
        )}
        {convertsFiles && task.destination_format === "ICEBERG" && (
          <Checkbox
            checked={iceberg_version === 3}
            onChange={(on) => set({ iceberg_version: on ? 3 : null })}
            hint="Has deletion vectors, and fewer readers than version 2."
          >
            Iceberg version 3
          </Checkbox>
        )}
      </div>
      {othersDiffer && (
        <Button onPress={() => change({ picks: withSharedOptions(picks, chosen) })}>
          {`Use these options for all ${count(picks.size, "table")}`}
        </Button>
      )}
    </Fact>
  );
}
