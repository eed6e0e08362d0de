import { ScanSearch } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { api } from "../api/commands";
import type { Connection } from "../api/types";
import { useQuery } from "../api/useQuery";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Select, TextInput } from "../components/Fields";
import { hasNamespaces } from "../connections/catalogs";
import { nameWithin } from "../convert/tableFilter";
import { useHealth } from "./HealthProvider";

interface PlaceProps {
  connection: Connection;
  place: string;
  onChange: (place: string) => void;
}

/** What to scan, and the button that does it. */
export function ScanTools({ connection }: { connection: Connection }): ReactNode {
  const { running, scan } = useHealth();
  const [place, setPlace] = useState("");
  return (
    <form
      className="row scan-tools"
      onSubmit={(event) => {
        event.preventDefault();
        scan(connection.name, place.trim() || null);
      }}
    >
      {hasNamespaces(connection) ? (
        <NamespaceSelects connection={connection} place={place} onChange={setPlace} />
      ) : (
        <TextInput
          className="mono"
          aria-label="Subfolder to scan"
          placeholder="Everything, or type a subfolder"
          value={place}
          onChange={setPlace}
        />
      )}
      <Button type="submit" variant="primary" icon={ScanSearch} isDisabled={running !== null}>
        Scan
      </Button>
    </form>
  );
}

function NamespaceSelects({ connection: { name }, place, onChange }: PlaceProps): ReactNode {
  const [catalog, setCatalog] = useState("");
  const catalogs = useQuery(useCallback(() => api.listTables(name), [name]));
  const schemas = useQuery(
    useMemo(() => (catalog ? () => api.listTables(name, catalog) : null), [name, catalog]),
  );
  const problem = catalogs.problem ?? schemas.problem;
  // Another catalog's schemas stay in the answer while this one's are listed.
  const listed = schemas.loading || schemas.problem ? [] : (schemas.data?.namespaces ?? []);
  return (
    <>
      {problem && (
        <span title={`${problem.message}\n${problem.next_step}`}>
          <StatusMark
            mark={{
              tone: "warning",
              label: `The ${catalogs.problem ? "catalogs" : "schemas"} could not be listed`,
            }}
          />
        </span>
      )}
      <Select
        label="Catalog to scan"
        value={catalog}
        choices={[
          ["", "All catalogs"],
          ...(catalogs.data?.namespaces ?? []).map((one) => [one, one] as const),
        ]}
        onChange={(next) => {
          setCatalog(next);
          onChange(next);
        }}
      />
      <Select
        label="Schema to scan"
        value={place}
        disabled={!catalog}
        choices={[[catalog, "All schemas"], ...listed.map((one) => [one, nameWithin(one, catalog)] as const)]}
        onChange={onChange}
      />
    </>
  );
}
