import { Boxes, Route, SearchX, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Connection } from "../api/types";
import { Button } from "../components/Button";
import { Screen, Stage } from "../components/Layout";
import { Empty, Loading, Notice, ProblemNotice } from "../components/Notices";
import { useWindowEvent } from "../components/useWindowEvent";
import { useConnections } from "../connections/ConnectionsProvider";
import { useCrawls } from "../crawl/CrawlProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { count } from "../text/quantities";
import { WelcomeScreen } from "../welcome/WelcomeScreen";
import { commitDraft } from "./actions";
import { CellLine } from "./CellLine";
import { type MappingDialog, MappingDialogs } from "./dialogs/MappingDialogs";
import { ALL_ROWS, Editor, FILE_ORDER } from "./Editor";
import { FilterBar } from "./FilterBar";
import { ProblemList } from "./ProblemList";
import { SaveBar } from "./SaveBar";
import { Sheet } from "./sheet/Sheet";
import { SHEETS, Tools } from "./Tools";
import { EditorContext, useEditor, useEditorState } from "./useEditor";
import { useEditorKeys } from "./useEditorKeys";
import "./mapping.css";
import "./sheet/sheet.css";

/** They outlive the screen, so that leaving it loses neither the user's place nor an edit on its way. */
const editors = new Map<string, Editor>();

function editorOf({ name, location }: Connection): Editor {
  const key = JSON.stringify([name, location]);
  const editor = editors.get(key) ?? new Editor(name);
  editors.set(key, editor);
  return editor;
}

/** `search` is a source name to show at first. */
export function MappingScreen({ search }: { search?: string }): ReactNode {
  const { current } = useConnections();
  if (!current) return <WelcomeScreen />;
  return (
    <EditorContext key={current.name} value={editorOf(current)}>
      <Workbench search={search} />
    </EditorContext>
  );
}

function Workbench({ search }: { search: string | undefined }): ReactNode {
  const editor = useEditor();
  const view = useEditorState("view");
  const { sheet } = useEditorState("query");
  const crawls = useCrawls().revision;
  const [dialog, setDialog] = useState<MappingDialog | null>(null);
  const [listsProblems, setListsProblems] = useState(false);

  useEffect(() => {
    if (search !== undefined) editor.show({ sheet: "tables", ...ALL_ROWS, ...FILE_ORDER, search });
  }, [editor, search]);
  useEffect(() => editor.refresh(), [editor, crawls]);
  // The command line works on the same mapping.
  useWindowEvent("focus", () => editor.refresh());

  function openDialog(next: MappingDialog): void {
    commitDraft(editor);
    setDialog(next);
  }
  useEditorKeys(() => openDialog({ kind: "replace" }));

  return (
    <Screen title="Mapping" tools={view && <Tools onDialog={openDialog} />}>
      <Stage label="Mapping">
        {view && <FilterBar schemas={view.schemas} onDialog={openDialog} />}
        <Notices />
        {view?.rows ? <Sheet view={view} label={SHEETS[sheet]} /> : <NoRows />}
        {view && view.rows > 0 && <CellLine columns={view.columns} />}
        {listsProblems && <ProblemList onClose={() => setListsProblems(false)} />}
        {view && <SaveBar listsProblems={listsProblems} onListProblems={setListsProblems} />}
      </Stage>
      {dialog && <MappingDialogs dialog={dialog} onClose={() => setDialog(null)} />}
    </Screen>
  );
}

function Notices(): ReactNode {
  const editor = useEditor();
  const problem = useEditorState("problem");
  const summary = useEditorState("summary");
  const { goTo } = useNavigation();
  if (problem && !summary) {
    return (
      <ProblemNotice
        title="The mapping could not be read"
        problem={problem}
        onRetry={() => editor.refresh()}
      />
    );
  }
  if (problem) {
    return (
      <div className="mapping-failure">
        <ProblemNotice problem={problem} />
        <Button
          variant="quiet"
          icon={X}
          aria-label="Dismiss"
          onPress={() => editor.update({ problem: null })}
        />
      </div>
    );
  }
  if (!summary || summary.is_crawled || summary.tables.all + summary.schemas.all === 0) return null;
  return (
    <Notice
      tone="waiting"
      title="Not crawled yet, so sources and existing targets are not checked."
      actions={<Button onPress={() => goTo("inventory")}>Go to the Inventory</Button>}
    />
  );
}

/** Says why the sheet is empty. */
function NoRows(): ReactNode {
  const editor = useEditor();
  const summary = useEditorState("summary");
  const problem = useEditorState("problem");
  const { sheet } = useEditorState("query");
  const { goTo } = useNavigation();
  if (!summary) return !problem && <Loading>Reading the mapping…</Loading>;
  const total = summary[sheet].all;
  if (total > 0) {
    return (
      <Empty
        icon={SearchX}
        title="No rows match"
        action={<Button onPress={() => editor.show(ALL_ROWS)}>Show all rows</Button>}
      >
        The search or the filters hide the {count(total, "row")} of this sheet.
      </Empty>
    );
  }
  return (
    <Empty
      icon={summary.is_crawled ? Route : Boxes}
      title={summary.is_crawled ? `No ${sheet} to map` : "Not crawled yet"}
      action={<Button onPress={() => goTo("inventory")}>Go to the Inventory</Button>}
    >
      {summary.is_crawled
        ? "The last crawl found none. Crawl more schemas, or import a mapping file."
        : "A crawl lists every table here with its default target. You can also import a mapping file and edit it now."}
    </Empty>
  );
}
