import type { ReactNode } from "react";
import { api } from "../api/commands";
import type { Run } from "../api/types";
import { useAnnounce } from "../components/Toasts";
import { useConnections } from "../connections/ConnectionsProvider";
import { useInspector } from "../inspector/InspectorProvider";
import { InspectMark } from "../inspector/TableLinks";
import { detailTable, runTable } from "../inspector/tableRefs";

/** Leads from a listed run to its table. Only the run's detail says whether that goes by a catalog's name. */
export function RunLink({ run, standsAlone }: { run: Run; standsAlone?: boolean }): ReactNode {
  const { inspect } = useInspector();
  const { all } = useConnections();
  const announce = useAnnounce();
  async function open(): Promise<null> {
    const table = detailTable(await api.runDetail(run.run_id), all);
    if (table) inspect(table);
    return null;
  }
  return (
    runTable(run) && (
      <InspectMark name={run.name} standsAlone={standsAlone} onPress={() => announce(open())} />
    )
  );
}
