import type { ReactNode } from "react";
import type { Task } from "../api/types";
import { Fact } from "../components/Layout";
import { commonFolder } from "../text/paths";
import { count } from "../text/quantities";

/** Goes inside `Facts`. `label` heads a vacuum's files, which are only ever its preview. */
export function MaintenanceFacts({ task, label }: { task: Task; label: string }): ReactNode {
  if (!task.maintenance) return null;
  const { action, label: what, to_delete, deletes_more } = task.maintenance;
  const folder = commonFolder(to_delete);
  // A refused vacuum has had no preview, which is not the same as an empty one.
  const hasPreview = action === "vacuum" && (task.verdict.state === "ready" || to_delete.length > 0);
  return (
    <>
      <Fact label="Action">
        <strong>{what}</strong>
      </Fact>
      {hasPreview && (
        <Fact label={label}>
          {to_delete.length === 0 ? (
            <p>No file is old enough to be deleted.</p>
          ) : (
            <details open>
              <summary>
                {deletes_more
                  ? `More than the ${count(to_delete.length, "file")} that the warehouse lists`
                  : count(to_delete.length, "file")}
              </summary>
              <pre tabIndex={0}>{to_delete.map((path) => path.slice(folder.length)).join("\n")}</pre>
              {folder && (
                <small>
                  In <code>{folder}</code>
                </small>
              )}
            </details>
          )}
        </Fact>
      )}
    </>
  );
}
