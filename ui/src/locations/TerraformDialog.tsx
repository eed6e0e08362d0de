import { Download } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { inventoryApi } from "../api/inventory";
import { useAction } from "../api/useAction";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { CopyButton } from "../components/Copy";
import { Dialog } from "../components/Dialog";
import { Footer } from "../components/Layout";
import { Loading, ProblemNotice } from "../components/Notices";
import { useAnnounce } from "../components/Toasts";
import { count } from "../text/quantities";

interface TerraformDialogProps {
  connection: string;
  missing: number;
  onClose: () => void;
}

export function TerraformDialog({ connection, missing, onClose }: TerraformDialogProps): ReactNode {
  const {
    data: text,
    problem,
    reload,
  } = useQuery(useCallback(() => inventoryApi.terraform(connection), [connection]));
  const announce = useAnnounce();
  const saving = useAction();
  async function save(): Promise<void> {
    const path = await inventoryApi.exportTerraform(connection);
    if (path === null) return;
    announce(Promise.resolve(`Exported the Terraform to ${path}`));
    onClose();
  }
  return (
    <Dialog wide title={`Terraform for ${count(missing, "external location")}`} onClose={onClose}>
      <div className="stage">
        {problem && <ProblemNotice problem={problem} onRetry={reload} />}
        {saving.problem && <ProblemNotice title="The file could not be written" problem={saving.problem} />}
        {text === undefined ? (
          !problem && <Loading>Writing the Terraform…</Loading>
        ) : (
          <pre className="terraform" tabIndex={0} aria-label="Terraform">
            {text}
          </pre>
        )}
      </div>
      <Footer start={<span className="muted">Apply it, then crawl again to see the locations exist.</span>}>
        {text !== undefined && <CopyButton labelled text={text} label="Copy" />}
        <Button
          variant="primary"
          icon={Download}
          isDisabled={text === undefined}
          isPending={saving.busy}
          onPress={() => saving.perform(save)}
        >
          Export .tf…
        </Button>
      </Footer>
    </Dialog>
  );
}
