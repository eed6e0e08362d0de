import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { HistoryFilter, OperationKind, Outcome, Status } from "../api/types";
import { Button } from "../components/Button";
import { type Choice, SearchInput, Select, TextInput } from "../components/Fields";
import { ALL_FORMATS, FORMATS, KINDS, OUTCOMES, STATUSES } from "../text/labels";

/** The outcomes that tell apart the cases of a status. */
const FINER_OUTCOMES: Outcome[] = ["refused", "stale", "cancelled", "already", "interrupted"];

/** Each value is the part of a filter that it stands for. */
type Options = [part: HistoryFilter, label: string][];

const SELECTS: { label: string; options: Options }[] = [
  {
    label: "Status",
    options: [
      [{ status: null, outcome: null }, "Any status"],
      ...Object.entries(STATUSES).map(([status, label]): Options[0] => [{ status: status as Status }, label]),
      ...FINER_OUTCOMES.map((outcome): Options[0] => [{ outcome }, OUTCOMES[outcome].label]),
    ],
  },
  {
    label: "Format",
    options: [
      [{ format: null }, "Any format"],
      ...ALL_FORMATS.map((format): Options[0] => [{ format }, FORMATS[format]]),
    ],
  },
  {
    label: "Action",
    options: [
      [{ kind: null }, "Any action"],
      ...(Object.keys(KINDS) as OperationKind[]).map((kind): Options[0] => [{ kind }, KINDS[kind].verb]),
    ],
  },
  {
    label: "Dry runs",
    options: [
      [{ dry_run: null }, "With dry runs"],
      [{ dry_run: false }, "No dry runs"],
      [{ dry_run: true }, "Only dry runs"],
    ],
  },
];

export function isFiltered(filter: HistoryFilter): boolean {
  return Object.values(filter).some((value) => value !== null);
}

function holds(filter: HistoryFilter, part: HistoryFilter): boolean {
  return Object.entries(part).every(([key, value]) => (filter[key as keyof HistoryFilter] ?? null) === value);
}

interface FilterBarProps {
  filter: HistoryFilter;
  onChange: (filter: HistoryFilter) => void;
}

export function FilterBar({ filter, onChange }: FilterBarProps): ReactNode {
  return (
    <div className="toolbar filters">
      <SearchInput
        label="Find by table"
        value={filter.name ?? ""}
        onChange={(name) => onChange({ ...filter, name: name || null })}
      />
      {SELECTS.map(({ label, options }) => (
        <Select
          key={label}
          label={label}
          value={String(options.findIndex(([part]) => holds(filter, part)))}
          choices={options.map(([, text], index): Choice<string> => [String(index), text])}
          onChange={(index) => onChange({ ...filter, ...options[0]?.[0], ...options[Number(index)]?.[0] })}
        />
      ))}
      <TextInput
        className="operation-id"
        aria-label="Operation id"
        placeholder="Operation id"
        value={filter.operation_id ?? ""}
        onChange={(id) => onChange({ ...filter, operation_id: id.trim() || null })}
      />
      {isFiltered(filter) && (
        <Button variant="quiet" icon={X} aria-label="Clear filters" onPress={() => onChange({})} />
      )}
    </div>
  );
}
