import type { ReactNode } from "react";
import type { Task } from "../api/types";
import { Button } from "../components/Button";
import { Checkbox } from "../components/Fields";
import { Fact } from "../components/Layout";
import { count } from "../text/quantities";
import { withOptions } from "./picks";
import { useTableOptions } from "./useTableOptions";
import { useWizard } from "./WizardProvider";

export function TableOptions({ task }: { task: Task }): ReactNode {
  const { picks, change } = useWizard();
  const [{ verify, rewrite, no_backup }, set] = useTableOptions(task);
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
          hint="Reads all the data, to compare checksums."
        >
          Verify every row
        </Checkbox>
        <Checkbox
          checked={rewrite}
          onChange={(on) => set({ rewrite: on })}
          hint="Even those that could stay as they are."
        >
          Rewrite all files
        </Checkbox>
        <Checkbox
          checked={no_backup}
          onChange={(on) => set({ no_backup: on })}
          hint="Deleted once verified, so there is no undo."
        >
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
