import type { ReactNode } from "react";
import { CommitInput, Field } from "../components/Fields";

interface Props {
  value: string | null;
  onChange: (name: string | null) => void;
}

export function MetadataFileField({ value, onChange }: Props): ReactNode {
  return (
    <Field label="Current Iceberg metadata file">
      <CommitInput
        className="mono"
        placeholder="Type the file's name, then press Enter"
        value={value ?? ""}
        onChange={(name) => onChange(name || null)}
      />
    </Field>
  );
}
