import { ScanSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CrawlRequest, SchemaFilter, WorkspaceScope } from "../api/types";
import { Dialog } from "../components/Dialog";
import { DialogForm } from "../components/DialogForm";
import { Checkbox, Field, TextInput } from "../components/Fields";
import { Estimate } from "./Estimate";
import { scopeName } from "./useScopeCrawl";

interface CrawlFormProps {
  scope: WorkspaceScope;
  /** The filter starts as this, and is not replaced once it has been typed in. */
  last: SchemaFilter;
  wasQuick?: boolean;
  isLoading?: boolean;
  onStart: (request: CrawlRequest) => void;
  onClose: () => void;
}

/** The service splits an entry into its names. */
const entries = (text: string): string[] => (text.trim() ? [text.trim()] : []);

export function CrawlForm({
  scope,
  last,
  wasQuick = false,
  isLoading,
  onStart,
  onClose,
}: CrawlFormProps): ReactNode {
  const [typed, setTyped] = useState<{ include?: string; exclude?: string }>({});
  const { include = last.include.join(", "), exclude = last.exclude.join(", ") } = typed;
  const [quick, setQuick] = useState(wasQuick);
  const request = { schemas: { include: entries(include), exclude: entries(exclude) }, quick, resume: false };

  return (
    <Dialog title={`Crawl ${scopeName(scope)}`} onClose={onClose}>
      <DialogForm
        submit="Start crawl"
        icon={ScanSearch}
        isLoading={isLoading}
        onSubmit={() => onStart(request)}
        onClose={onClose}
      >
        <p className="muted">
          Crawling only reads. Schemas that you leave out stay in the inventory as they were.
        </p>
        <Field
          label="Only these schemas"
          hint="Separate names with commas. * stands for any text, as in sales_*."
        >
          <TextInput
            autoFocus
            className="mono"
            placeholder="All schemas"
            value={include}
            onChange={(text) => setTyped({ ...typed, include: text })}
          />
        </Field>
        <Field label="Except these">
          <TextInput
            className="mono"
            placeholder="None"
            value={exclude}
            onChange={(text) => setTyped({ ...typed, exclude: text })}
          />
        </Field>
        <Checkbox
          checked={quick}
          onChange={setQuick}
          hint="Leaves out grants and sizes, which are read object by object. You can read them later for a selection."
        >
          Quick crawl
        </Checkbox>
        <Estimate scope={scope} request={request} />
      </DialogForm>
    </Dialog>
  );
}
