import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { ConvertOptions, Impact } from "../api/types";
import { Button } from "../components/Button";
import { type Choice, Select } from "../components/Fields";
import { Explained } from "../glossary/Explained";

export type KeyChoices = Required<Pick<Impact, "columns" | "key_columns">>;
type Keys = Pick<ConvertOptions, "record_key" | "ordering_field">;

interface RecordKeyEditorProps {
  choices: KeyChoices;
  keys: Keys;
  onChange: (keys: Keys) => void;
}

/** A Hudi table is native if it has a key, so choosing Native starts one: what is shown is always what is planned. */
export function RecordKeyEditor({ choices, keys, onChange }: RecordKeyEditorProps): ReactNode {
  const group = useId();
  const isNative = keys.record_key.length > 0;
  const canBeNative = choices.key_columns.length > 0;
  const start = (record_key: string[]): void => onChange({ record_key, ordering_field: null });
  return (
    <div className="record-key">
      <div className="modes" role="radiogroup" aria-label="Kind of Hudi table">
        <label>
          <input type="radio" name={group} checked={!isNative} onChange={() => start([])} />
          <span>
            Adopt the files
            <small>Keeps every file that Hudi can read. Takes only appends.</small>
          </span>
        </label>
        <label>
          <input
            type="radio"
            name={group}
            checked={isNative}
            disabled={!canBeNative}
            onChange={() => start(choices.key_columns.slice(0, 1))}
          />
          <span>
            <Explained text="Native, with a record key" />
            <small>
              {canBeNative
                ? "Rewrites every file. Takes updates and deletes too."
                : "No column has a type that a key can have."}
            </small>
          </span>
        </label>
      </div>
      {isNative && <KeyFields choices={choices} keys={keys} onChange={onChange} />}
    </div>
  );
}

function KeyFields({ choices: { columns, key_columns }, keys, onChange }: RecordKeyEditorProps): ReactNode {
  const { record_key, ordering_field } = keys;
  const setKey = (next: string[]): void => onChange({ record_key: next, ordering_field });
  const offer = (isWanted: (name: string) => boolean): Choice<string>[] =>
    columns
      .filter(({ name }) => isWanted(name))
      .map(({ name, data_type }) => [name, `${name} · ${data_type}`]);
  const isFree = (name: string): boolean => key_columns.includes(name) && !record_key.includes(name);
  return (
    <div className="modes">
      <div className="field" role="group" aria-label="Record key">
        <span>Record key</span>
        {record_key.map((chosen, index) => (
          <div key={index} className="row">
            <Select
              label={`Key column ${index + 1}`}
              value={chosen}
              choices={offer((name) => name === chosen || isFree(name))}
              onChange={(name) => setKey(record_key.with(index, name))}
            />
            {record_key.length > 1 && (
              <Button
                variant="quiet"
                icon={X}
                aria-label={`Remove ${chosen} from the key`}
                onPress={() => setKey(record_key.toSpliced(index, 1))}
              />
            )}
          </div>
        ))}
        {key_columns.some(isFree) && (
          <div className="row add-column">
            <Select
              label="Add a column to the key"
              value=""
              choices={[["", "Add a column…"], ...offer(isFree)]}
              onChange={(name) => name && setKey([...record_key, name])}
            />
          </div>
        )}
        <small>Tells each row from the others in its partition.</small>
      </div>
      <div className="field">
        <span>Ordering field (optional)</span>
        <div className="row">
          <Select
            label="Ordering field"
            value={ordering_field ?? ""}
            choices={[["", "None"], ...offer(() => true)]}
            onChange={(name) => onChange({ record_key, ordering_field: name || null })}
          />
        </div>
        <small>Of two rows with one key, the greater value wins.</small>
      </div>
    </div>
  );
}
