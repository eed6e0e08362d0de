import type { Inspection, MaintenanceAction } from "../api/types";
import { maintenanceOf, useOperations } from "../operations/OperationsProvider";
import { useInspector } from "./InspectorProvider";

interface Leaving {
  /** Uncovers the screen, for a button that leads to one. */
  leave: () => void;
  /** Makes way for a follow-up's dialog. */
  uncover: () => void;
  maintain: (inspection: Inspection, action: MaintenanceAction) => void;
}

/** The inspector can lie over a follow-up's dialog, which each way out of it has to allow for. */
export function useLeaving(): Leaving {
  const { close } = useInspector();
  const { followUp, openFollowUp, closeFollowUp } = useOperations();
  function uncover(): void {
    if (followUp) close();
  }
  return {
    uncover,
    leave: () => {
      close();
      closeFollowUp();
    },
    maintain: ({ connection, fqn }, action) => {
      uncover();
      openFollowUp(maintenanceOf(connection, fqn, action));
    },
  };
}
