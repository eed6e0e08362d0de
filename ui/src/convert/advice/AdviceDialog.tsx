import { Lightbulb } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { inspectApi } from "../../api/inspect";
import type { TableSummary } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Footer } from "../../components/Layout";
import { Empty, ProblemNotice } from "../../components/Notices";
import { useConnections } from "../../connections/ConnectionsProvider";
import { count, sum } from "../../text/quantities";
import { useWizard } from "../WizardProvider";
import { AdviceCard } from "./AdviceCard";
import { ableTables, type Advised, sourceGroups, withAdvice } from "./needs";
import { NeedsForm } from "./NeedsForm";

export function AdviceDialog({
  tables,
  onClose,
}: {
  tables: TableSummary[];
  onClose: () => void;
}): ReactNode {
  const { needs, picks, change } = useWizard();
  const is_on_databricks = Boolean(useConnections().current?.databricks);
  const [groups] = useState(() => sourceGroups(tables));
  const { data, loading, problem, reload } = useQuery(
    useMemo(() => {
      if (needs.readers.length + needs.writers.length === 0) return null;
      return () =>
        Promise.all(
          groups.map(async ({ source, is_uniform, tables: some }): Promise<Advised> => {
            const advice = await inspectApi.advise({ ...needs, source, is_uniform, is_on_databricks });
            return { source, is_uniform, tables: some, advice };
          }),
        );
    }, [needs, groups, is_on_databricks]),
  );
  const advised = problem ? undefined : data;
  const leaving = advised ? tables.length - sum(advised, (group) => ableTables(group).length) : 0;

  function apply(all: Advised[]): void {
    const next = withAdvice(picks, all);
    const keyed = all.filter(({ advice }) => advice.needs_record_key).flatMap(ableTables);
    change({
      picks: next,
      ...(next.size > 0 && { group: "picked", search: "" }),
      wantKeys: new Set(keyed.map(({ fqn }) => fqn)),
      reviewing: false,
    });
    onClose();
  }
  return (
    <Dialog wide title="Which format?" onClose={onClose}>
      <div className="browser">
        <NeedsForm needs={needs} onChange={(next) => change({ needs: next })} />
        <div className="detail advice" aria-live="polite">
          {problem && <ProblemNotice title="No advice could be given" problem={problem} onRetry={reload} />}
          {!data && !problem && (
            <Empty icon={Lightbulb} title="Who uses these tables?">
              Tick the engines that read and write them. The advice appears here, with its reasons and its
              cost.
            </Empty>
          )}
          {advised?.map((group) => (
            <AdviceCard key={`${group.source} ${group.is_uniform}`} advised={group} />
          ))}
        </div>
      </div>
      <Footer
        start={
          leaving > 0 && (
            <span className="muted clip">
              Applying it takes {count(leaving, "table")} out of the selection.
            </span>
          )
        }
      >
        <Button onPress={onClose}>Cancel</Button>
        <Button variant="primary" isDisabled={!advised || loading} onPress={() => advised && apply(advised)}>
          Apply the advice
        </Button>
      </Footer>
    </Dialog>
  );
}
