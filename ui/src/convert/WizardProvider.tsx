import { type ReactNode, useMemo, useState } from "react";
import { api } from "../api/commands";
import type {
  Approval,
  ConvertOptions,
  Inspection,
  NotDelta,
  Review,
  RunMode,
  TableSummary,
} from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { requiredContext } from "../components/context";
import { useAnnounce } from "../components/Toasts";
import { useConnections } from "../connections/ConnectionsProvider";
import { useOperations } from "../operations/OperationsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { nounOf } from "../text/labels";
import { type Needs, NO_NEEDS } from "./advice/needs";
import { findTable, type Found } from "./findTable";
import { pick, type Picks, stillOffered, upgradedTables, withOptions } from "./picks";
import type { KeyChoices } from "./RecordKeyEditor";
import type { TableGroup } from "./tableFilter";
import { useListing } from "./useListing";

export type WizardStage = "pick" | "review" | "confirm" | "run" | "result";

/** A folder's tables are under null. */
type TablesBySchema = ReadonlyMap<string | null, TableSummary[]>;

interface Draft {
  picks: Picks;
  /** The schema that is open, in a workspace or a catalog. */
  schema: string | null;
  /** The tables of the schemas that were left, so that picks among them last. */
  visited: TablesBySchema;
  /** Tables that another screen sent here, under names that the listing may not have. */
  given: TableSummary[];
  /** By task. A plan that refuses a record key lists no columns to correct it with, so the earlier ones are kept. */
  keyChoices: ReadonlyMap<string, KeyChoices>;
  /** The answers to "Which format?". */
  needs: Needs;
  /** The tables that were advised to have a record key. */
  wantKeys: ReadonlySet<string>;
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
  schema: null,
  visited: new Map(),
  given: [],
  keyChoices: new Map(),
  needs: NO_NEEDS,
  wantKeys: new Set(),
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
  listing: Query<TableSummary[]>;
  tablesBySchema: TablesBySchema;
  /** Every table listed so far, whichever schema it is in. */
  seenTables: TableSummary[];
  openSchema: (schema: string) => void;
  plan: Query<Review>;
  change: (change: Partial<Draft>) => void;
  /** Leaves a result or a failed start behind. */
  leaveRun: (change?: Partial<Draft>) => void;
  startOver: () => void;
  run: (review: Review, mode: RunMode, approval: Approval | null) => void;
  openSavedPlan: () => void;
  /** Opens the review of these tables' conversion to Delta. */
  convertToDelta: (tables: NotDelta[]) => void;
  /** Opens the wizard in a table's connection, with that table picked and these options on. */
  takeTable: (inspection: Inspection, options: Partial<ConvertOptions>) => Promise<void>;
}

interface Arrival extends Found {
  options: Partial<ConvertOptions>;
}

/** Earlier picks stay. A refresh has no target to choose, so alone it goes straight to its review. */
function arrived(draft: Draft, { schema, table, options }: Arrival): Draft {
  const goal = options.refresh ? "refresh" : undefined;
  const picks = withOptions(pick(draft.picks, [table], goal), [table.fqn], options);
  // One that cannot be picked is shown with its reason.
  const view = picks.has(table.fqn)
    ? ({ search: "", group: "picked" } as const)
    : ({ search: table.name, group: "all" } as const);
  const reviewing = goal !== undefined && picks.size === 1 && picks.has(table.fqn);
  return { ...draft, ...view, picks, schema, reviewing, savedPlan: null, confirming: null };
}

const [WizardContext, useWizard] = requiredContext<Wizard>("useWizard");
export { useWizard };

/** Lives above the screens, so that neither Back nor a look at History loses anything. */
export function WizardProvider({ children }: { children: ReactNode }): ReactNode {
  const { all, current, switchTo } = useConnections();
  const connection = current?.name ?? null;
  const place = JSON.stringify([connection, current?.location]);
  const { revision, wizardRunner: runner, openFollowUp } = useOperations();
  const { goTo } = useNavigation();
  const announce = useAnnounce();
  const [draft, setDraft] = useState(BLANK);
  const [draftPlace, setDraftPlace] = useState(place);
  const [leftResult, setLeftResult] = useState<object | null>(null);
  const [arrival, setArrival] = useState<Arrival | null>(null);
  // Another connection starts afresh, but a run under way stays in view.
  if (place !== draftPlace) {
    setDraftPlace(place);
    setDraft(BLANK);
    setLeftResult(runner.state.phase === "finished" ? runner.state : null);
  }
  if (arrival?.connection.name === connection) {
    setArrival(null);
    setDraft((last) => arrived(last, arrival));
  }
  const phase = leftResult === runner.state ? "idle" : runner.state.phase;

  const { schema, visited, given } = draft;
  const listing = useListing(current, schema, revision);
  const tablesBySchema = useMemo(
    () => (listing.data ? new Map(visited).set(schema, listing.data) : visited),
    [visited, schema, listing.data],
  );
  const seenTables = useMemo(() => {
    const listed = [...tablesBySchema.values()].flat();
    const known = new Set(listed.map(({ fqn }) => fqn));
    return [...listed, ...given.filter(({ fqn }) => !known.has(fqn))];
  }, [tablesBySchema, given]);
  const picks = useMemo(() => stillOffered(draft.picks, seenTables), [draft.picks, seenTables]);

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
    if (savedPlan && nounOf(savedPlan.plan.tasks) === "object") {
      openFollowUp({ action: "saved", review: savedPlan });
    } else if (savedPlan) {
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
    tablesBySchema,
    seenTables,
    openSchema: (next) =>
      change({
        schema: next,
        visited: tablesBySchema,
        group: draft.group === "picked" ? "all" : draft.group,
      }),
    plan,
    change,
    leaveRun,
    startOver: () => leaveRun({ ...BLANK, schema }),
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
    convertToDelta: (tables) => {
      const offered = upgradedTables(tables);
      const picks = pick(new Map(), offered, "DELTA");
      leaveRun({ ...BLANK, schema, given: offered, picks, group: "picked", reviewing: true });
      goTo("convert");
    },
    takeTable: async (inspection, options) => {
      const found = await findTable(inspection, all, current);
      const isHere = found.connection.name === connection;
      // A result's picks have had their run.
      if (phase === "finished") leaveRun({ ...BLANK, schema });
      else leaveRun(isHere ? { visited: tablesBySchema } : {});
      setArrival({ ...found, options });
      if (isHere) goTo("convert");
      else switchTo(found.connection, "convert");
    },
  };
  return <WizardContext value={wizard}>{children}</WizardContext>;
}
