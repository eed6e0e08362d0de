import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PartitionColumn } from "../api/types";
import { Button } from "../components/Button";
import { CommitInput, Select } from "../components/Fields";

const DECIMAL = "decimal(p,s)";
const TYPES = [
  ...["string", "boolean", "byte", "short", "int", "long", "float", "double"],
  ...[DECIMAL, "date", "timestamp", "timestamp_ntz"],
];
const UNNAMED: PartitionColumn = { name: "", data_type: "string" };

interface PartitionEditorProps {
  /** What the service read from the folders' names; nothing, if they hold no `key=`. */
  inferred: PartitionColumn[];
  chosen: PartitionColumn[];
  onChange: (columns: PartitionColumn[]) => void;
}

export function PartitionEditor({ inferred, chosen, onChange }: PartitionEditorProps): ReactNode {
  // Columns that are not all named yet are not worth a plan.
  const [unfinished, setUnfinished] = useState<PartitionColumn[] | null>(null);
  const [naming] = useState(inferred.length === 0 || chosen.length > 0);
  const columns = unfinished ?? [chosen, inferred].find((some) => some.length > 0) ?? [UNNAMED];

  function edit(next: PartitionColumn[]): void {
    const finished = next.every((column) => column.name !== "");
    setUnfinished(finished ? null : next);
    if (finished) onChange(next);
  }
  return (
    <fieldset className="partitions">
      <legend>
        Partition columns
        <small>
          {naming
            ? "One for each level of folders, outermost first."
            : "Inferred from folder names. Correct a wrong type."}
        </small>
      </legend>
      {columns.map((column, index) => {
        const change = (part: Partial<PartitionColumn>): void =>
          edit(columns.with(index, { ...column, ...part }));
        const title = column.name || `level ${index + 1}`;
        const isDecimal = column.data_type.startsWith("decimal");
        return (
          <div key={index} className="row">
            {naming ? (
              <CommitInput
                className="mono column-name"
                aria-label={`Name of level ${index + 1}`}
                placeholder="Column name"
                value={column.name}
                onChange={(name) => change({ name })}
              />
            ) : (
              <code className="clip column-name">{column.name}</code>
            )}
            <Select
              label={`Type of ${title}`}
              value={isDecimal ? DECIMAL : column.data_type}
              choices={TYPES.map((type) => [type, type] as const)}
              onChange={(type) => change({ data_type: type === DECIMAL ? "decimal(18,2)" : type })}
            />
            {isDecimal && (
              <CommitInput
                className="mono"
                aria-label={`Precision and scale of ${title}`}
                size={6}
                value={column.data_type.slice("decimal(".length, -1)}
                onChange={(digits) => change({ data_type: `decimal(${digits})` })}
              />
            )}
            {naming && columns.length > 1 && (
              <Button
                variant="quiet"
                icon={X}
                aria-label={`Remove ${title}`}
                onPress={() => edit(columns.toSpliced(index, 1))}
              />
            )}
          </div>
        );
      })}
      <div className="row">
        {naming && (
          <Button icon={Plus} onPress={() => edit([...columns, UNNAMED])}>
            Add a level
          </Button>
        )}
        {chosen.length > 0 && <Button onPress={() => edit([])}>Reset</Button>}
      </div>
    </fieldset>
  );
}
