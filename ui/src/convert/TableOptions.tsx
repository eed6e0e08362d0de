import type { ReactNode } from "react";
import type { Task } from "../api/types";
import { Button } from "../components/Button";
import { Checkbox } from "../components/Fields";
import { Fact } from "../components/Layout";
import { count } from "../text/quantities";
import { withOptions } from "./picks";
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
  const [{ verify, rewrite, no_backup }, set] = useTableOptions(task);
  const texts = task.site ? WORKSPACE_TEXTS : FOLDER_TEXTS;
  const othersDiffer = [...picks.values()].some(
    ({ options }) =>
      options.verify !== verify || options.rewrite !== rewrite || options.no_backup !== no_backup,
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
        <Checkbox checked={rewrite} onChange={(on) => set({ rewrite: on })} hint={texts.rewriteHint}>
          {texts.rewrite}
        </Checkbox>
        <Checkbox checked={no_backup} onChange={(on) => set({ no_backup: on })} hint={texts.noBackupHint}>
          Keep no backup
        </Checkbox>
      </div>
      {othersDiffer && (
        <Button
          onPress={() => change({ picks: withOptions(picks, picks.keys(), { verify, rewrite, no_backup }) })}
        >
          {`Use these options for all ${count(picks.size, "table")}`}
        </Button>
      )}
    </Fact>
  );
}
