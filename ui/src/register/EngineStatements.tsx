import { type ReactNode, useState } from "react";
import type { EngineStatement } from "../api/types";
import { Segments } from "../components/Segments";
import { Statement } from "../components/Statement";

/** How other engines register an Iceberg table, one engine at a time. */
export function EngineStatements({ statements }: { statements: EngineStatement[] }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const shown = statements.find(({ engine }) => engine === chosen) ?? statements[0];
  if (!shown) return null;
  return (
    <div className="engine-statements">
      <div className="row">
        <small>Register it in</small>
        <Segments
          label="Register it in"
          segments={statements.map(({ engine }) => [engine, engine] as const)}
          value={shown.engine}
          onChange={setChosen}
        />
      </div>
      <Statement key={shown.engine} label={shown.engine} sql={shown.statement} />
      <small>{shown.note}</small>
    </div>
  );
}
