import type { ReactNode } from "react";
import { inspectApi } from "../../api/inspect";
import type { QueryEngine, TableFormat } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { Checkbox } from "../../components/Fields";
import { ProblemNotice } from "../../components/Notices";
import { FORMATS } from "../../text/labels";
import type { Needs } from "./needs";

const QUESTIONS = [
  ["has_frequent_upserts", "Rows change often", "It takes frequent upserts by key."],
  ["has_incremental_consumers", "Jobs read only the changes", "It has incremental consumers."],
  ["needs_physical_iceberg", "A reader insists on Iceberg", "It needs physical Iceberg, not UniForm."],
] as const;

export function NeedsForm({
  needs,
  onChange,
}: {
  needs: Needs;
  onChange: (needs: Needs) => void;
}): ReactNode {
  const { data: engines = [], problem, reload } = useQuery(inspectApi.engines);
  function box(
    role: "readers" | "writers",
    engine: QueryEngine,
    does: string,
    formats: TableFormat[],
  ): ReactNode {
    const others = needs[role].filter((one) => one !== engine);
    return (
      <td title={`${does} ${formats.map((format) => FORMATS[format]).join(", ")}`}>
        <Checkbox
          aria-label={does}
          checked={needs[role].includes(engine)}
          onChange={(on) => onChange({ ...needs, [role]: on ? [...others, engine] : others })}
        />
      </td>
    );
  }
  return (
    <div className="needs">
      {problem && <ProblemNotice problem={problem} onRetry={reload} />}
      <table aria-label="Engines">
        <thead>
          <tr className="caption">
            <th scope="col">Engine</th>
            <th scope="col">Reads</th>
            <th scope="col">Writes</th>
          </tr>
        </thead>
        <tbody>
          {engines.map(({ engine, label, reads, writes }) => (
            <tr key={engine}>
              <th scope="row">{label}</th>
              {box("readers", engine, `${label} reads`, reads)}
              {box("writers", engine, `${label} writes`, writes)}
            </tr>
          ))}
        </tbody>
      </table>
      {QUESTIONS.map(([key, label, hint]) => (
        <Checkbox
          key={key}
          checked={needs[key]}
          hint={hint}
          onChange={(on) => onChange({ ...needs, [key]: on })}
        >
          {label}
        </Checkbox>
      ))}
    </div>
  );
}
