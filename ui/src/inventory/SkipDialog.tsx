import { type ReactNode, useCallback, useState } from "react";
import { inventoryApi } from "../api/inventory";
import type { SkipOutcome, SkippedObject, SkipRequest } from "../api/types";
import { useAction } from "../api/useAction";
import { useQuery } from "../api/useQuery";
import { ToneIcon } from "../components/Badges";
import { Button } from "../components/Button";
import { Capped } from "../components/Capped";
import { CopyButton } from "../components/Copy";
import { Dialog } from "../components/Dialog";
import { Checkbox } from "../components/Fields";
import { DoneFooter, Footer } from "../components/Layout";
import { Message } from "../components/Message";
import { Loading, Notice, ProblemNotice } from "../components/Notices";
import { useAnnounce } from "../components/Toasts";
import { useCrawls } from "../crawl/CrawlProvider";
import { count, number } from "../text/quantities";

export type Skipping = Pick<SkipRequest, "selection" | "skip">;

interface SkipDialogProps {
  connection: string;
  skipping: Skipping;
  /** The request was carried out, for some objects at least. */
  onDone: () => void;
  onClose: () => void;
}

const WORDS = {
  skip: {
    verb: "Skip",
    done: "Skipped",
    meaning: "A skipped object is left out of the upgrade. Skipping a schema skips everything in it.",
    marker: "Also write UCX’s skip marker",
    hint: "Sets a property in the metastore, so that UCX and your colleagues skip them too.",
  },
  unskip: {
    verb: "Unskip",
    done: "Unskipped",
    meaning: "These objects become part of the upgrade again.",
    marker: "Also clear UCX’s skip marker",
    hint: "Changes the metastore. An object that carries the marker stays skipped without this.",
  },
};

/** Shows a dry run of the request, and carries out only what it showed. */
export function SkipDialog({ connection, skipping, onDone, onClose }: SkipDialogProps): ReactNode {
  const { refresh } = useCrawls();
  const announce = useAnnounce();
  const action = useAction();
  const [writeMarker, setWriteMarker] = useState(false);
  const [outcome, setOutcome] = useState<SkipOutcome | null>(null);
  const send = useCallback(
    (dryRun: boolean) =>
      inventoryApi.skip(connection, { ...skipping, write_marker: writeMarker, dry_run: dryRun }),
    [connection, skipping, writeMarker],
  );
  const preview = useQuery(useCallback(() => send(true), [send]));
  const words = WORDS[skipping.skip ? "skip" : "unskip"];

  async function carryOut(): Promise<void> {
    const result = await send(false).finally(refresh);
    onDone();
    if (result.objects.some(({ problem }) => problem)) return setOutcome(result);
    announce(Promise.resolve(`${words.done} ${count(result.objects.length, "object")}`));
    onClose();
  }

  if (outcome) {
    const troubled = outcome.objects.filter(({ problem }) => problem);
    const total = count(outcome.objects.length, "object");
    return (
      <Dialog title={`${words.verb} objects`} onClose={onClose}>
        <div className="dialog-body stack">
          <Notice tone="warning" title={`${number(troubled.length)} of ${total} had a problem`}>
            {troubled.length < outcome.objects.length && `The others were ${words.done.toLowerCase()}.`}
          </Notice>
          <ObjectList objects={troubled} />
        </div>
        <DoneFooter onDone={onClose} />
      </Dialog>
    );
  }

  const { objects = [], ignored = 0 } = preview.data ?? {};
  const statements = objects.flatMap(({ sql }) => (sql ? [`${sql};\n`] : []));
  // Closing would lose the outcome of statements that are under way.
  const close = (): void => void (action.busy || onClose());
  return (
    <Dialog title={`${words.verb} objects`} onClose={close}>
      <div className="dialog-body stack" aria-busy={preview.loading}>
        <p className="muted">{words.meaning}</p>
        <Checkbox checked={writeMarker} disabled={action.busy} hint={words.hint} onChange={setWriteMarker}>
          {words.marker}
        </Checkbox>
        {preview.problem && <ProblemNotice problem={preview.problem} onRetry={preview.reload} />}
        {!preview.data && preview.loading && <Loading>Working out what would change…</Loading>}
        {!preview.problem && objects.length > 0 && <ObjectList objects={objects} />}
        {writeMarker && !preview.loading && objects.length > 0 && statements.length === 0 && (
          <small>This catalog is changed directly, so there are no statements to show.</small>
        )}
        {ignored > 0 && (
          <small>Left out: {number(ignored)}. Functions and clusters cannot be skipped by themselves.</small>
        )}
        {action.problem && <ProblemNotice problem={action.problem} />}
      </div>
      <Footer
        start={
          statements.length > 0 && (
            <CopyButton
              labelled
              text={statements.join("")}
              label={`Copy ${count(statements.length, "statement")}`}
            />
          )
        }
      >
        <Button isDisabled={action.busy} onPress={onClose}>
          Cancel
        </Button>
        <Button
          variant="primary"
          isDisabled={preview.loading || preview.problem !== null || objects.length === 0}
          isPending={action.busy}
          onPress={() => action.perform(carryOut)}
        >
          {objects.length > 0 ? `${words.verb} ${count(objects.length, "object")}` : words.verb}
        </Button>
      </Footer>
    </Dialog>
  );
}

function ObjectList({ objects }: { objects: SkippedObject[] }): ReactNode {
  const problemsFirst = [...objects].sort((a, b) => Number(!a.problem) - Number(!b.problem));
  return (
    <div className="skipped-objects" role="group" aria-label="Objects" tabIndex={0}>
      <Capped items={problemsFirst} limit={100}>
        {(shown) => (
          <ul>
            {shown.map(({ name, sql, problem }, index) => (
              <li key={index}>
                <code>{name}</code>
                {sql && <pre className="muted">{sql}</pre>}
                {problem && (
                  <div className="finding">
                    <ToneIcon tone="warning" />
                    <p>
                      <Message text={problem.message} />
                      <small>
                        <Message text={problem.next_step} />
                      </small>
                    </p>
                  </div>
                )}
              </li>
            ))}
          </ul>
        )}
      </Capped>
    </div>
  );
}
