import { type ReactNode, useCallback, useMemo, useState } from "react";
import { mappingApi } from "../../api/mapping";
import type { Problem, UploadOutcome, UploadRequest } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useQuery } from "../../api/useQuery";
import { Button } from "../../components/Button";
import { Copyable } from "../../components/Copy";
import { Dialog } from "../../components/Dialog";
import { DialogForm } from "../../components/DialogForm";
import { Footer } from "../../components/Layout";
import { Loading, ProblemNotice } from "../../components/Notices";
import { useAnnounce } from "../../components/Toasts";
import { count } from "../../text/quantities";
import { save } from "../actions";
import { useEditor } from "../useEditor";
import { type Choices, Conflicts } from "./Conflicts";
import { Differences, Notes } from "./Differences";
import { usePausedQuery } from "../../api/usePausedQuery";

const TITLE = "Upload to the workspace";
const NO_CHOICES: Choices = { choices: {}, prefer: null };
const PREVIEW: UploadRequest = { digest: null, ...NO_CHOICES };

class NewConflicts extends Error implements Problem {
  readonly code = "stale_plan";
  override readonly message = "New conflicts arose after this preview, so nothing was uploaded.";
  readonly next_step = "Compare again.";
}

export function UploadDialog({ unsaved, onClose }: { unsaved: number; onClose: () => void }): ReactNode {
  return unsaved > 0 ? <SaveFirst unsaved={unsaved} onClose={onClose} /> : <Comparison onClose={onClose} />;
}

function SaveFirst({ unsaved, onClose }: { unsaved: number; onClose: () => void }): ReactNode {
  const editor = useEditor();
  const { busy, problem, perform } = useAction();
  return (
    <Dialog title={TITLE} onClose={onClose}>
      <div className="dialog-body stack">
        <p>
          Only a saved mapping is uploaded, and this one has {count(unsaved, "unsaved change")}. You will see
          what changes before anything is written to the workspace.
        </p>
        {problem && <ProblemNotice problem={problem} />}
      </div>
      <Footer>
        <Button onPress={onClose}>Cancel</Button>
        <Button variant="primary" autoFocus isPending={busy} onPress={() => perform(() => save(editor))}>
          Save and continue
        </Button>
      </Footer>
    </Dialog>
  );
}

function Comparison({ onClose }: { onClose: () => void }): ReactNode {
  const editor = useEditor();
  const { data, problem, loading, reload } = useQuery(
    useCallback(() => editor.settled().then(() => mappingApi.upload(editor.connection, PREVIEW)), [editor]),
  );
  const isCompared = data && !problem && !loading;
  return (
    <Dialog wide={isCompared} title={TITLE} onClose={onClose}>
      {isCompared ? (
        <Merge first={data} onCompare={reload} onClose={onClose} />
      ) : (
        <DialogForm submit="Upload" onSubmit={null} onClose={onClose}>
          {problem ? (
            <ProblemNotice title="The mappings could not be compared" problem={problem} onRetry={reload} />
          ) : (
            <Loading>Comparing with the workspace&apos;s mapping…</Loading>
          )}
        </DialogForm>
      )}
    </Dialog>
  );
}

interface MergeProps {
  /** The preview without choices, which lists every conflict. */
  first: UploadOutcome;
  onCompare: () => void;
  onClose: () => void;
}

function Merge({ first, onCompare, onClose }: MergeProps): ReactNode {
  const editor = useEditor();
  const announce = useAnnounce();
  const [choices, setChoices] = useState(NO_CHOICES);
  const { connection } = editor;
  const chosen = usePausedQuery(
    useMemo(
      () => (choices === NO_CHOICES ? null : () => mappingApi.upload(connection, { ...PREVIEW, ...choices })),
      [connection, choices],
    ),
  );
  const { outgoing, incoming, conflicts, notes } = chosen.data ?? first;

  async function upload(): Promise<void> {
    // The first digest, since the choices were made on what it stands for.
    const { file, is_uploaded } = await mappingApi.upload(connection, { ...choices, digest: first.digest });
    if (!is_uploaded) throw new NewConflicts();
    editor.refresh();
    announce(Promise.resolve(`Uploaded to ${file}`));
  }
  return (
    <DialogForm
      submit="Upload"
      onSubmit={conflicts.length > 0 || chosen.loading || chosen.problem ? null : upload}
      onClose={onClose}
    >
      <div className="row spread">
        <Copyable text={first.file} what="the path" limit={80} />
        <Button onPress={onCompare}>Compare again</Button>
      </div>
      {chosen.problem && <ProblemNotice problem={chosen.problem} onRetry={chosen.reload} />}
      <Notes notes={notes} />
      {first.conflicts.length > 0 && (
        <Conflicts rows={first.conflicts} open={conflicts.length} value={choices} onChange={setChoices} />
      )}
      <Differences title="Going to the workspace" diff={outgoing} />
      <Differences title="Coming from colleagues" diff={incoming} />
    </DialogForm>
  );
}
