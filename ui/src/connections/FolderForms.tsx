import { type ReactNode, useState } from "react";
import { api } from "../api/commands";
import { useAction } from "../api/useAction";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { Checkbox, TextInput } from "../components/Fields";
import { ProblemNotice } from "../components/Notices";
import { useConnections } from "./ConnectionsProvider";

export function OpenFolderForm(): ReactNode {
  const { openFolder } = useConnections();
  return (
    <PathForm label="Folder path" verb="Open" primary submitOnChoice onSubmit={openFolder}>
      A folder of Delta, Iceberg, Hudi or Parquet tables, or a single table. Opening it only reads.
    </PathForm>
  );
}

export function SampleForm({ primary }: { primary?: boolean }): ReactNode {
  const { createSample } = useConnections();
  const suggested = useQuery(api.defaultSampleFolder).data;
  const [withSecond, setWithSecond] = useState(false);
  const option = (
    <Checkbox checked={withSecond} onChange={setWithSecond}>
      Add a second workspace that shares some of its tables
    </Checkbox>
  );
  return (
    <PathForm
      label="Sample folder"
      verb="Create sample"
      primary={primary}
      suggested={suggested}
      option={option}
      onSubmit={(path) => createSample(path, withSecond)}
    >
      Writes a small company’s metastore and real tables here, to crawl, map and convert.
    </PathForm>
  );
}

interface PathFormProps {
  label: string;
  verb: string;
  placeholder?: string;
  suggested?: string;
  primary?: boolean;
  /** Whether a folder from the picker is used at once. */
  submitOnChoice?: boolean;
  option?: ReactNode;
  onSubmit: (path: string) => Promise<void>;
  children: ReactNode;
}

export function PathForm({
  label,
  verb,
  placeholder = "Type or paste a path",
  suggested,
  primary,
  submitOnChoice,
  option,
  onSubmit,
  children,
}: PathFormProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const { busy, problem, perform } = useAction();
  const path = typed ?? suggested ?? "";

  async function browse(): Promise<void> {
    const chosen = await api.chooseFolder();
    if (chosen === null) return;
    setTyped(chosen);
    if (submitOnChoice) await onSubmit(chosen);
  }
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        perform(() => (path.trim() ? onSubmit(path.trim()) : browse()));
      }}
    >
      <p className="muted">{children}</p>
      <div className="row">
        <TextInput
          className="mono grow"
          aria-label={label}
          placeholder={placeholder}
          autoFocus={primary}
          value={path}
          onChange={setTyped}
        />
        <Button onPress={() => perform(browse)}>Browse…</Button>
        <Button type="submit" variant={primary ? "primary" : "plain"} isPending={busy}>
          {verb}
        </Button>
      </div>
      {option}
      {problem && <ProblemNotice problem={problem} />}
    </form>
  );
}
