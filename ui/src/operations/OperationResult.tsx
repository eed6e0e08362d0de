import type { ReactNode } from "react";
import type { Operation, Run } from "../api/types";
import { Notice } from "../components/Notices";
import { attentionMark } from "../text/labels";
import { RunView } from "./RunView";
import { headline } from "./summaries";
import { TaskBrowser } from "./TaskBrowser";

interface OperationResultProps {
  operation: Operation;
  actions?: (run: Run) => ReactNode;
  aside?: ReactNode;
}

export function OperationResult({ operation, actions, aside }: OperationResultProps): ReactNode {
  const { tone, title, detail } = headline(operation);
  return (
    <>
      <div className="band headline">
        <Notice tone={tone} title={title}>
          {detail && <p>{detail}</p>}
        </Notice>
      </div>
      <TaskBrowser
        items={operation.runs}
        describe={({ run, task }) => ({ task, mark: attentionMark(run) })}
        aside={aside}
      >
        {(detail) => (
          <>
            {actions?.(detail.run)}
            <RunView detail={detail} />
          </>
        )}
      </TaskBrowser>
    </>
  );
}
