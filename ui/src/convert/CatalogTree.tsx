import { ChevronDown, ChevronRight, Database } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { api } from "../api/commands";
import type { Connection } from "../api/types";
import { useQuery } from "../api/useQuery";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { ProblemNotice } from "../components/Notices";
import { count, number } from "../text/quantities";
import { nameWithin } from "./tableFilter";
import { useWizard } from "./WizardProvider";

interface CatalogTreeProps {
  connection: Connection;
  catalogs: string[];
  /** Grows when the schemas are to be listed again. */
  revision: number;
}

export function CatalogTree({ catalogs, ...rest }: CatalogTreeProps): ReactNode {
  return (
    <nav className="catalog-tree" aria-label="Catalogs">
      <h2 className="caption">Catalogs</h2>
      {catalogs.map((catalog) => (
        <Catalog key={catalog} {...rest} catalog={catalog} isOnly={catalogs.length === 1} />
      ))}
    </nav>
  );
}

interface CatalogProps extends Omit<CatalogTreeProps, "catalogs"> {
  catalog: string;
  isOnly: boolean;
}

function Catalog({ catalog, isOnly, ...rest }: CatalogProps): ReactNode {
  const { schema } = useWizard();
  const [expanded, setExpanded] = useState(isOnly || Boolean(schema?.startsWith(`${catalog}.`)));
  return (
    <>
      <button
        aria-expanded={expanded}
        aria-label={`Catalog ${catalog}`}
        title={catalog}
        onClick={() => setExpanded(!expanded)}
      >
        {expanded ? <ChevronDown /> : <ChevronRight />}
        <code className="clip">{catalog}</code>
      </button>
      {expanded && (
        <div className="schemas" role="group" aria-label={`Schemas of ${catalog}`}>
          <Schemas {...rest} catalog={catalog} />
        </div>
      )}
    </>
  );
}

/** Another screen may have opened a schema far down the list. */
function reveal(button: HTMLButtonElement | null): void {
  button?.scrollIntoView({ block: "nearest" });
}

function Schemas({ connection, catalog, revision }: Omit<CatalogProps, "isOnly">): ReactNode {
  const { schema: open, openSchema, picks, tablesBySchema } = useWizard();
  const { data, problem, reload } = useQuery(
    useCallback(() => api.listTables(connection.name, catalog), [connection, catalog]),
    revision,
  );
  if (problem) {
    return (
      <ProblemNotice problem={problem}>
        <Button onPress={reload}>Try again</Button>
      </ProblemNotice>
    );
  }
  if (!data) return <StatusMark mark={{ tone: "running", label: "Listing" }} />;
  if (data.namespaces.length === 0) return <small>No schemas</small>;
  return data.namespaces.map((schema) => {
    const picked = tablesBySchema.get(schema)?.filter((table) => picks.has(table.fqn)).length;
    return (
      <button
        key={schema}
        aria-label={`Schema ${schema}`}
        aria-current={schema === open}
        ref={schema === open ? reveal : undefined}
        title={schema}
        onClick={() => openSchema(schema)}
      >
        <Database />
        <code className="clip grow">{nameWithin(schema, catalog)}</code>
        {picked ? (
          <span className="tally" title={`${count(picked, "table")} selected`}>
            {number(picked)}
          </span>
        ) : null}
      </button>
    );
  });
}
