import { Play, RotateCw, Trash2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../api/types";
import { Button } from "../components/Button";
import { useCatalogs } from "../register/EntryFields";
import { RegisterButton } from "../register/RegisterButton";
import { useOperations } from "./OperationsProvider";

/** What can still be done about one table's run. */
export function RunActions({ run, children }: { run: Run; children?: ReactNode }): ReactNode {
  const { openFollowUp } = useOperations();
  const selection = { operation_id: run.operation_id, tables: [run.run_id] };
  const undo = (): void => openFollowUp({ action: "undo", selection });
  // The undo's preview gives the service's own reason.
  const unexplained =
    run.outcome === "converted" && !run.can_undo && (run.backup === "kept" || run.backup === "needless");
  const standsInFolder = run.outcome === "converted" && run.backup !== "restored" && !run.workspace;
  const canRegister = useCatalogs().length > 0 && standsInFolder && !run.is_pulled;
  const hasActions =
    canRegister || run.can_resume || run.can_retry || run.can_undo || run.can_clean_up || unexplained;
  if (!hasActions && !children) return null;

  return (
    <div className="row wrap">
      {run.can_resume && (
        <Button icon={Play} onPress={() => openFollowUp({ action: "resume", operationId: run.operation_id })}>
          Resume…
        </Button>
      )}
      {run.can_retry && (
        <Button icon={RotateCw} onPress={() => openFollowUp({ action: "retry", selection })}>
          {run.kind === "upgrade" ? "Retry grants…" : "Retry…"}
        </Button>
      )}
      {(run.can_undo || unexplained) && (
        <Button icon={Undo2} onPress={undo}>
          {run.can_undo ? (run.kind === "upgrade" ? "Revert…" : "Undo…") : "Why can't this be undone?"}
        </Button>
      )}
      {run.can_clean_up && (
        <Button icon={Trash2} onPress={() => openFollowUp({ action: "cleanup", selection })}>
          Clean up backup…
        </Button>
      )}
      {canRegister && (
        <RegisterButton
          path={run.fqn}
          name={run.name}
          uniformAs={run.strategy_used === "uniform" ? "ICEBERG" : undefined}
        />
      )}
      {children}
    </div>
  );
}

export function UndoBatchButton({ operationId }: { operationId: string }): ReactNode {
  const { openFollowUp } = useOperations();
  const selection = { operation_id: operationId, tables: [] };
  return (
    <Button icon={Undo2} onPress={() => openFollowUp({ action: "undo", selection })}>
      Undo whole operation…
    </Button>
  );
}
