import { type ReactNode, useCallback, useState } from "react";
import { accountApi } from "../api/account";
import type { Connection, KnownWorkspace, WorkspaceScope } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Dialog } from "../components/Dialog";
import { DialogForm } from "../components/DialogForm";
import { Field, TextInput } from "../components/Fields";
import { DoneFooter } from "../components/Layout";
import { Loading, ProblemNotice } from "../components/Notices";
import { useConnections } from "../connections/ConnectionsProvider";
import { ConnectionCrawl } from "../crawl/CrawlDialog";
import { CrawlForm } from "../crawl/CrawlForm";
import { useCrawls } from "../crawl/CrawlProvider";
import { WHOLE_CRAWL } from "../crawl/work";
import { count } from "../text/quantities";
import { AccountDialog } from "./account/AccountDialog";
import { GroupField } from "./GroupField";
import { Setups } from "./Setups";

export type WorkspaceDialog =
  | { kind: "account" }
  | { kind: "crawl"; scope: WorkspaceScope }
  | { kind: "crawl-one" | "setup"; name: string }
  | { kind: "group"; workspaces: KnownWorkspace[] }
  | { kind: "rename"; connection: Connection };

interface WorkspaceDialogsProps {
  dialog: WorkspaceDialog;
  groups: string[];
  onGrouped: () => void;
  onClose: () => void;
}

export function WorkspaceDialogs({ dialog, groups, onGrouped, onClose }: WorkspaceDialogsProps): ReactNode {
  const { several } = useCrawls();
  const { refresh } = useConnections();
  // Both may have changed a connection by the time that they are closed.
  const closeAndRefresh = (): void => {
    onClose();
    void refresh();
  };
  switch (dialog.kind) {
    case "account":
      return <AccountDialog groups={groups} onClose={closeAndRefresh} />;
    case "setup":
      return <SetUp name={dialog.name} onClose={closeAndRefresh} />;
    case "crawl": {
      const { scope } = dialog;
      return (
        <CrawlForm
          scope={scope}
          last={WHOLE_CRAWL.schemas}
          onStart={(request) => several.start(scope, request)}
          onClose={onClose}
        />
      );
    }
    case "crawl-one":
      return <ConnectionCrawl connection={dialog.name} onClose={onClose} />;
    case "group":
      return (
        <SetGroup workspaces={dialog.workspaces} groups={groups} onGrouped={onGrouped} onClose={onClose} />
      );
    case "rename":
      return <Rename connection={dialog.connection} onClose={onClose} />;
  }
}

function SetUp({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const { data, problem, reload } = useQuery(useCallback(() => accountApi.setUp(name), [name]));
  return (
    <Dialog title={`Set up ${name}`} onClose={onClose}>
      <div className="dialog-body stack">
        {problem && <ProblemNotice problem={problem} onRetry={reload} />}
        {data ? <Setups first={[data]} /> : !problem && <Loading>Looking for a SQL warehouse…</Loading>}
      </div>
      <DoneFooter onDone={onClose} />
    </Dialog>
  );
}

interface SetGroupProps extends Omit<WorkspaceDialogsProps, "dialog"> {
  workspaces: KnownWorkspace[];
}

function SetGroup({ workspaces, groups, onGrouped, onClose }: SetGroupProps): ReactNode {
  const { refresh } = useCrawls();
  const names = workspaces.map((one) => one.connection.name);
  const present = new Set(workspaces.map((one) => one.group ?? ""));
  const [group, setGroup] = useState(present.size === 1 ? [...present].join("") : "");
  async function save(): Promise<void> {
    await accountApi.setGroup(names, group.trim() || null);
    refresh();
    onGrouped();
  }
  const subject = names.length === 1 ? names.join("") : count(names.length, "workspace");
  return (
    <Dialog title={`Set the group of ${subject}`} onClose={onClose}>
      <DialogForm onSubmit={save} onClose={onClose}>
        <GroupField autoFocus value={group} groups={groups} onChange={setGroup} />
      </DialogForm>
    </Dialog>
  );
}

function Rename({ connection, onClose }: { connection: Connection; onClose: () => void }): ReactNode {
  const { save } = useConnections();
  const [name, setName] = useState(connection.name);
  const draft = {
    connection: { ...connection, name },
    replaces: connection.name,
    secret: null,
    profile: null,
  };
  return (
    <Dialog title={`Rename ${connection.name}`} onClose={onClose}>
      <DialogForm onSubmit={() => save(draft)} onClose={onClose}>
        <Field label="Name" hint="Its group, inventory and mapping stay.">
          <TextInput autoFocus value={name} onChange={setName} onFocus={(event) => event.target.select()} />
        </Field>
      </DialogForm>
    </Dialog>
  );
}
