import { History, Play, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Run } from "../api/types";
import { Age } from "../components/Age";
import { ToneIcon } from "../components/Badges";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Footer } from "../components/Layout";
import { type FollowUp, useOperations } from "../operations/OperationsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { verbOf } from "../text/labels";
import { number } from "../text/quantities";
import { byOperation, INTERRUPTED, type Unfinished } from "./interruptions";

const NAMES_SHOWN = 3;

/** Offers what was interrupted before this start. What is interrupted later has its own result on screen. */
export function InterruptionOffer({ runs }: { runs: readonly Run[] }): ReactNode {
  const { openFollowUp } = useOperations();
  const { showHistory } = useNavigation();
  const [operations, setOperations] = useState(() => byOperation(runs));
  if (operations.length === 0) return null;

  const close = (): void => setOperations([]);
  function follow(followUp: FollowUp): void {
    close();
    openFollowUp(followUp);
  }
  function review(): void {
    close();
    showHistory({ filter: INTERRUPTED });
  }
  const isOne = operations.length === 1;
  return (
    <Dialog
      title={
        isOne ? "An operation was interrupted" : `${number(operations.length)} operations were interrupted`
      }
      onClose={close}
    >
      <div className="dialog-body stack">
        <p>
          A table that was in progress may be unusable until its operation is resumed or undone. Either way,
          you see the plan first.
        </p>
        <ul className="interruptions">
          {operations.map((unfinished, index) => (
            <Interruption
              key={unfinished[0].operation_id}
              runs={unfinished}
              isNewest={index === 0}
              onFollow={follow}
            />
          ))}
        </ul>
      </div>
      <Footer
        start={
          <Button variant="quiet" icon={History} onPress={review}>
            Review in History
          </Button>
        }
      >
        <Button onPress={close}>Later</Button>
      </Footer>
    </Dialog>
  );
}

interface InterruptionProps {
  runs: Unfinished;
  isNewest: boolean;
  onFollow: (followUp: FollowUp) => void;
}

function Interruption({ runs, isNewest, onFollow }: InterruptionProps): ReactNode {
  const [first] = runs;
  const { operation_id, started_at } = first;
  const names = runs.slice(0, NAMES_SHOWN).map(({ name }) => name);
  const more = runs.length - names.length;
  const listed = names.join(", ") + (more > 0 ? ` and ${number(more)} more` : "");
  return (
    <li>
      <ToneIcon tone="warning" />
      <div className="grow">
        <p>
          <strong>{verbOf(first)}</strong>, started <Age of={started_at} />
        </p>
        <p className="muted">Unfinished: {listed}</p>
      </div>
      {runs.some(({ can_undo }) => can_undo) && (
        <Button
          icon={Undo2}
          onPress={() => onFollow({ action: "undo", selection: { operation_id, tables: [] } })}
        >
          Undo…
        </Button>
      )}
      <Button
        variant={isNewest ? "primary" : "plain"}
        autoFocus={isNewest}
        icon={Play}
        onPress={() => onFollow({ action: "resume", operationId: operation_id })}
      >
        Resume…
      </Button>
    </li>
  );
}
