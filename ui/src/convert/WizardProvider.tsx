import { type ReactNode, useMemo, useState } from "react";
import { api } from "../api/commands";
import type { Approval, Review, RunMode, TableListing } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { requiredContext } from "../components/context";
import { useAnnounce } from "../components/Toasts";
import { useFolders } from "../folders/FoldersProvider";
import { useOperations } from "../operations/OperationsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { type Picks, stillOffered } from "./picks";
import type { TableGroup } from "./tableFilter";

export type WizardStage = "pick" | "review" | "confirm" | "run" | "result";

interface Draft {
  picks: Picks;
  search: string;
  group: TableGroup;
  reviewing: boolean;
  /** A plan from a file, which is run as it is. */
  savedPlan: Review | null;
  /** Held fast, so that what is confirmed is what was reviewed. */
  confirming: Review | null;
  note: string;
  approvedBy: string;
}

const BLANK: Draft = {
  picks: new Map(),
  search: "",
  group: "all",
  reviewing: false,
  savedPlan: null,
  confirming: null,
  note: "",
  approvedBy: "",
};

interface Wizard extends Draft {
  stage: WizardStage;
  listing: Query<TableListing>;
  plan: Query<Review>;
  change: (change: Partial<Draft>) => void;
  /** Leaves a result or a failed start behind. */
  leaveRun: (change?: Partial<Draft>) => void;
  startOver: () => void;
  run: (review: Review, mode: RunMode, approval: Approval | null) => void;
  openSavedPlan: () => void;
}

const [WizardContext, useWizard] = requiredContext<Wizard>("useWizard");
export { useWizard };

/** Lives above the screens, so that neither Back nor a look at History loses anything. */
export function WizardProvider({ children }: { children: ReactNode }): ReactNode {
  const folder = useFolders().current;
  const connection = folder?.name ?? null;
  const { revision, wizardRunner: runner } = useOperations();
  const { goTo } = useNavigation();
  const announce = useAnnounce();
  const [draft, setDraft] = useState(BLANK);
  const [draftLocation, setDraftLocation] = useState(folder?.location);
  const [leftResult, setLeftResult] = useState<object | null>(null);
  // Another folder starts afresh, but a run under way stays in view.
  if (folder?.location !== draftLocation) {
    setDraftLocation(folder?.location);
    setDraft(BLANK);
    setLeftResult(runner.state.phase === "finished" ? runner.state : null);
  }
  const phase = leftResult === runner.state ? "idle" : runner.state.phase;

  const listed = useQuery(
    useMemo(() => folder && (() => api.listTables(folder.name)), [folder]),
    revision,
  );
  const listing =
    listed.data?.connection.location === folder?.location ? listed : { ...listed, data: undefined };
  const tables = listing.data?.tables;
  const picks = useMemo(() => stillOffered(draft.picks, tables ?? []), [draft.picks, tables]);

  const planning = phase === "idle" && draft.reviewing && picks.size > 0;
  const plan = useQuery(
    useMemo(
      () => (planning ? () => api.planConvert({ connection, targets: [...picks.values()] }) : null),
      [planning, connection, picks],
    ),
  );

  function currentStage(): WizardStage {
    if (phase !== "idle") return phase === "running" ? "run" : "result";
    if (draft.confirming) return "confirm";
    return planning || draft.savedPlan ? "review" : "pick";
  }
  function change(parts: Partial<Draft>): void {
    setDraft((last) => ({ ...last, ...parts }));
  }
  function leaveRun(parts: Partial<Draft> = {}): void {
    runner.reset();
    change(parts);
  }
  async function loadSavedPlan(): Promise<null> {
    const savedPlan = await api.loadPlan();
    if (savedPlan) {
      leaveRun({ savedPlan, reviewing: false, confirming: null });
      goTo("convert");
    }
    return null;
  }

  const wizard: Wizard = {
    ...draft,
    picks,
    stage: currentStage(),
    listing,
    plan,
    change,
    leaveRun,
    startOver: () => leaveRun(BLANK),
    run: (review, mode, approval) => {
      change({ confirming: null });
      const approvedBy = draft.savedPlan && draft.approvedBy.trim();
      runner.run(review, {
        mode,
        approval,
        note: draft.note.trim() || null,
        approved_by: approvedBy || null,
      });
    },
    openSavedPlan: () => announce(loadSavedPlan()),
  };
  return <WizardContext value={wizard}>{children}</WizardContext>;
}
