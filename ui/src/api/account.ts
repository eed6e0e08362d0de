/** The commands for accounts, workspaces and their groups. They reject as those in `commands.ts` do. */

import { Channel, invoke } from "@tauri-apps/api/core";
import { batchesTo } from "./batches";
import type {
  AccountConsole,
  AccountDraft,
  CrawlEstimate,
  CrawlRequest,
  ListedWorkspace,
  ScopeCrawlEvent,
  WorkspaceCrawl,
  WorkspaceImport,
  WorkspaceList,
  WorkspaceScope,
  WorkspaceSetup,
} from "./types";

export const accountApi = {
  /** Sends nothing, and loads no inventory. */
  workspaces: (): Promise<WorkspaceList> => invoke("list_workspaces"),
  setGroup: (connections: string[], group: string | null): Promise<null> =>
    invoke("set_group", { connections, group }),
  /** Checks its sign-in, and picks a SQL warehouse if it has none. */
  setUp: (name: string): Promise<WorkspaceSetup> => invoke("set_up_workspace", { name }),

  /** Sends nothing, unless it may count the tables that no crawl has read. */
  estimateCrawl: (scope: WorkspaceScope, request: CrawlRequest, mayCount: boolean): Promise<CrawlEstimate> =>
    invoke("estimate_crawl", { scope, request, mayCount }),
  crawl: (
    scope: WorkspaceScope,
    request: CrawlRequest,
    listener: (event: ScopeCrawlEvent) => void,
  ): Promise<WorkspaceCrawl[]> => invoke("crawl_workspaces", { scope, request, events: batchesTo(listener) }),
  cancelCrawl: (): Promise<null> => invoke("cancel_workspace_crawls"),

  accounts: (): Promise<AccountConsole[]> => invoke("accounts"),
  profiles: (): Promise<AccountConsole[]> => invoke("account_profiles"),
  save: (draft: AccountDraft): Promise<AccountConsole> => invoke("save_account", { draft }),
  forget: (name: string): Promise<null> => invoke("forget_account", { name }),
  /** Opens the browser. `show` gets the address, in case none opens. */
  signIn: (name: string, show: (address: string) => void): Promise<null> =>
    invoke("sign_in_to_account", { name, address: new Channel(show) }),
  listed: (name: string): Promise<ListedWorkspace[]> => invoke("account_workspaces", { name }),
  import: (request: WorkspaceImport): Promise<WorkspaceSetup[]> => invoke("import_workspaces", { request }),
};
