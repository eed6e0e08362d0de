import { RefreshCw, X } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { FormatBadge } from "../components/Badges";
import { Button } from "../components/Button";
import { Copyable, CopyButton } from "../components/Copy";
import { Loading } from "../components/Notices";
import { Explained } from "../glossary/Explained";
import { InspectionProblem } from "./InspectionProblem";
import { type Subject, useInspector } from "./InspectorProvider";
import { InspectorTabs } from "./InspectorTabs";
import { StateFigures } from "./StateFigures";
import { isOnDatabricks, readTable } from "./tableRefs";
import { useInspection } from "./useInspection";
import { VersionBar } from "./VersionBar";

/** Everything about one table, in a panel over the screen. */
export function Inspector({ subject }: { subject: Subject }): ReactNode {
  const { close } = useInspector();
  const reading = useInspection(subject.table);
  const { data, loading, problem, choose } = reading;
  const inspection = data?.inspection;
  const given = subject.table.table;

  return (
    <ModalOverlay className="overlay beside" isOpen isDismissable onOpenChange={close}>
      <Modal className="modal inspector">
        <Dialog className="dialog">
          <div className="inspector-header task-header">
            <div className="row">
              <Heading slot="title" className="clip" title={inspection?.fqn ?? given}>
                {inspection?.name ?? given}
              </Heading>
              {inspection && <FormatBadge format={inspection.format} />}
              {inspection?.uniform && (
                <span className="badge iceberg">
                  <Explained text="UniForm" />
                </span>
              )}
              {inspection?.connection && (
                <CopyButton text={readTable(inspection).table} label="Copy the table's name" />
              )}
              <span className="grow" />
              {inspection && (
                <span title="Read it again">
                  <Button
                    variant="quiet"
                    icon={RefreshCw}
                    aria-label="Read it again"
                    isPending={loading}
                    onPress={() => choose({})}
                  />
                </span>
              )}
              <Button variant="quiet" icon={X} aria-label="Close the inspector" onPress={close} />
            </div>
            {inspection && (
              <>
                {!isOnDatabricks(inspection) && (
                  <Copyable text={inspection.fqn} what="the table's path" limit={110} />
                )}
                <StateFigures inspection={inspection} reading={reading} />
              </>
            )}
          </div>
          {problem && <InspectionProblem problem={problem} table={subject.table} reading={reading} />}
          {!data && !problem && <Loading>Reading the table’s metadata…</Loading>}
          {data && (
            <>
              <InspectorTabs {...data} reading={reading} first={subject.tab} />
              <VersionBar inspection={data.inspection} reading={reading} />
            </>
          )}
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
