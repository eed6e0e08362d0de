import { Play, RefreshCw } from "lucide-react";
import { type ReactNode, useCallback, useEffect } from "react";
import { api } from "../api/commands";
import type { Connection, DatabricksSettings } from "../api/types";
import { useAction } from "../api/useAction";
import { useQuery } from "../api/useQuery";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { type Choice, Select } from "../components/Fields";
import { ProblemNotice } from "../components/Notices";
import type { Mark } from "../text/labels";
import { useConnections } from "./ConnectionsProvider";

const POLL_MS = 2000;

const STATES: Record<string, Mark> = {
  RUNNING: { tone: "done", label: "Running" },
  STARTING: { tone: "running", label: "Starting" },
  STOPPING: { tone: "running", label: "Stopping" },
  STOPPED: { tone: "neutral", label: "Stopped" },
};

interface WarehousePickerProps {
  connection: Connection;
  settings: DatabricksSettings;
}

export function WarehousePicker({ connection, settings }: WarehousePickerProps): ReactNode {
  const { amend } = useConnections();
  const saving = useAction();
  const starting = useAction();
  const { data, problem, loading, reload } = useQuery(
    useCallback(() => api.warehouses(connection.name), [connection]),
  );
  const id = settings.warehouse_id;
  const chosen = data?.find((warehouse) => warehouse.id === id);
  const mark = chosen && (STATES[chosen.state] ?? ({ tone: "neutral", label: chosen.state } as const));
  const changing = mark?.tone === "running";
  useEffect(() => {
    if (!changing || loading || problem) return;
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [changing, loading, problem, reload]);

  if (problem?.code === "not_signed_in" && settings.sign_in.method === "browser") {
    return <span className="muted">Sign in to list the warehouses.</span>;
  }
  if (problem) {
    return (
      <ProblemNotice
        tone="warning"
        title="The warehouses could not be listed"
        problem={problem}
        onRetry={reload}
      />
    );
  }
  if (!data) return <StatusMark mark={{ tone: "running", label: "Listing the warehouses" }} />;

  const choices = data.map(({ id, name, size }): Choice<string> => [id, size ? `${name} (${size})` : name]);
  if (!chosen) choices.unshift(id ? [id, `${id} (not listed)`] : ["", "Choose a warehouse…"]);
  const failure = saving.problem ?? starting.problem;
  return (
    <>
      <div className="row wrap">
        <Select
          label="Default warehouse"
          value={id ?? ""}
          choices={choices}
          onChange={(warehouse_id) =>
            saving.perform(() => amend({ ...connection, databricks: { ...settings, warehouse_id } }))
          }
        />
        <Button
          icon={RefreshCw}
          aria-label="List the warehouses again"
          isPending={loading && !changing}
          onPress={reload}
        />
        {chosen?.state === "STOPPED" && (
          <Button
            icon={Play}
            isPending={starting.busy}
            onPress={() => starting.perform(() => api.startWarehouse(connection.name).then(reload))}
          >
            Start
          </Button>
        )}
        <span role="status" aria-label="Warehouse state">
          {mark && <StatusMark mark={mark} />}
        </span>
      </div>
      {data.length === 0 && (
        <small>You may use no SQL warehouse here. Ask an admin for CAN USE on one.</small>
      )}
      {failure && <ProblemNotice problem={failure} />}
    </>
  );
}
