import { useState } from "react";
import { accountApi } from "../api/account";
import { toProblem } from "../api/problem";
import type {
  CrawlProgress,
  CrawlRequest,
  Problem,
  ScopeCrawlEvent,
  WorkspaceCrawl,
  WorkspaceScope,
} from "../api/types";
import type { Mark } from "../text/labels";
import { count, number } from "../text/quantities";
import { PROGRESS_MILLISECONDS, type Work } from "./work";

/** A crawl of several workspaces. It stays after its end, until it is dismissed. */
interface ScopeRun {
  scope: WorkspaceScope;
  workspaces: string[];
  ended: WorkspaceCrawl[];
  phase: "running" | "cancelling" | "ended";
  /** Why it could not begin. */
  problem: Problem | null;
}

export interface ScopeCrawl {
  run: ScopeRun | null;
  isRunning: boolean;
  start: (scope: WorkspaceScope, request: CrawlRequest) => void;
  cancel: () => Promise<null>;
  dismiss: () => void;
}

type Update = (connection: string, change: (work: Work) => Partial<Work>) => void;

/** Each workspace's progress goes through `update`, so that its own screens show it too. */
export function useScopeCrawl(update: Update, refresh: () => void): ScopeCrawl {
  const [run, setRun] = useState<ScopeRun | null>(null);
  const isRunning = run !== null && run.phase !== "ended";
  const change = (parts: (last: ScopeRun) => Partial<ScopeRun>): void =>
    setRun((last) => last && { ...last, ...parts(last) });

  function start(scope: WorkspaceScope, request: CrawlRequest): void {
    if (isRunning) return;
    setRun({ scope, workspaces: [], ended: [], phase: "running", problem: null });
    const [active, undrawn] = [new Set<string>(), new Map<string, CrawlProgress>()];
    let isOver = false;
    const timer = setInterval(() => {
      for (const [name, progress] of undrawn)
        update(name, ({ crawl }) => ({ crawl: crawl && { ...crawl, progress } }));
      undrawn.clear();
    }, PROGRESS_MILLISECONDS);
    function release(name: string): void {
      undrawn.delete(name);
      if (active.delete(name)) update(name, () => ({ crawl: null }));
    }
    function hear(event: ScopeCrawlEvent): void {
      // An event can arrive after the answer.
      if (isOver) return;
      if (event.event === "queued") change(() => ({ workspaces: event.workspaces }));
      else if (event.event === "progress") undrawn.set(event.workspace, event.progress);
      else if (event.event === "started") {
        active.add(event.workspace);
        update(event.workspace, () => ({
          crawl: { progress: null, cancelling: false },
          failure: null,
          request,
          isOfSeveral: true,
        }));
      } else {
        release(event.crawl.workspace);
        change(({ ended }) => ({ ended: [...ended, event.crawl] }));
        refresh();
      }
    }
    accountApi
      .crawl(scope, request, hear)
      .then((ended) => change(() => ({ ended, workspaces: ended.map((one) => one.workspace) })))
      .catch((error) => change(() => ({ problem: toProblem(error) })))
      .finally(() => {
        isOver = true;
        clearInterval(timer);
        [...active].forEach(release);
        change(() => ({ phase: "ended" }));
        refresh();
      });
  }
  function cancel(): Promise<null> {
    change(({ phase }) => ({ phase: phase === "running" ? "cancelling" : phase }));
    return accountApi.cancelCrawl();
  }
  return { run, isRunning, start, cancel, dismiss: () => setRun(null) };
}

export function scopeName(scope: WorkspaceScope): string {
  if (scope.of === "account") return "all workspaces";
  return scope.of === "group" ? scope.name : (scope.connection ?? "the workspace");
}

export function scopeRunMark({ scope, workspaces, ended, phase, problem }: ScopeRun): Mark {
  if (problem) return { tone: "failed", label: `The crawl of ${scopeName(scope)} could not begin` };
  if (phase === "cancelling") return { tone: "running", label: "Cancelling…" };
  if (phase === "running") {
    return {
      tone: "running",
      label: `Crawling ${scopeName(scope)}: ${number(ended.length)} of ${number(workspaces.length)} done`,
    };
  }
  const counted = (outcome: WorkspaceCrawl["outcome"]): number =>
    ended.filter((one) => one.outcome === outcome).length;
  const [failed, cancelled] = [counted("failed"), counted("cancelled")];
  const unreadable = ended.filter((one) => one.unreadable > 0).length;
  const parts = [
    `Crawled ${number(ended.length - failed - cancelled)} of ${count(ended.length, "workspace")}`,
    failed > 0 && `${number(failed)} failed`,
    cancelled > 0 && `${number(cancelled)} cancelled`,
    unreadable > 0 && `${number(unreadable)} with unreadable objects`,
  ];
  const tone = failed > 0 ? "failed" : cancelled + unreadable > 0 ? "warning" : "done";
  return { tone, label: parts.filter(Boolean).join(", ") };
}
