import { type ReactNode, useState } from "react";
import { inventoryApi } from "../api/inventory";
import { useAction } from "../api/useAction";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Footer } from "../components/Layout";
import { ProblemNotice } from "../components/Notices";
import { Statement } from "../components/Statement";
import { useCrawls } from "../crawl/CrawlProvider";
import { count } from "../text/quantities";

interface MountDialogProps {
  connection: string;
  onClose: () => void;
}

export function PasteMountsDialog({
  connection,
  onAdded,
  onClose,
}: MountDialogProps & { onAdded: (held: number) => void }): ReactNode {
  const [text, setText] = useState("");
  const { busy, problem, perform } = useAction();
  const add = (): void =>
    perform(() => inventoryApi.pasteMounts(connection, text).then(onAdded).then(onClose));
  return (
    <Dialog title="Paste mounts" onClose={onClose}>
      <div className="dialog-body stack paste-mounts">
        <p>Run this in a notebook, and paste what it gives: printed, displayed or downloaded as CSV.</p>
        <Statement label="list the mounts" sql="display(dbutils.fs.mounts())" />
        <textarea
          autoFocus
          rows={8}
          wrap="off"
          spellCheck={false}
          aria-label="Mounts"
          placeholder="/mnt/raw, s3://company-raw/landing"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <small>
          Lines of <code>mount, source</code> work too. They are added to the mounts that you imported before.
        </small>
        {problem && <ProblemNotice problem={problem} />}
      </div>
      <Footer>
        <Button onPress={onClose}>Cancel</Button>
        <Button variant="primary" isDisabled={text.trim() === ""} isPending={busy} onPress={add}>
          Add mounts
        </Button>
      </Footer>
    </Dialog>
  );
}

export function ForgetMountsDialog({
  connection,
  imported,
  onClose,
}: MountDialogProps & { imported: number }): ReactNode {
  const { refresh } = useCrawls();
  const { busy, problem, perform } = useAction();
  const forget = (): void =>
    perform(() => inventoryApi.forgetImportedMounts(connection).then(refresh).then(onClose));
  return (
    <Dialog title={`Forget ${count(imported, "imported mount")}?`} onClose={onClose}>
      <div className="dialog-body stack">
        <p>
          Tables under them are blocked again until a list holds their mount. Crawled mounts stay, and nothing
          changes in the workspace.
        </p>
        {problem && <ProblemNotice problem={problem} />}
      </div>
      <Footer>
        <Button onPress={onClose}>Cancel</Button>
        <Button variant="danger" isPending={busy} onPress={forget}>
          Forget
        </Button>
      </Footer>
    </Dialog>
  );
}
