import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { accountApi } from "../api/account";
import type { WorkspaceSetup } from "../api/types";
import { useAction } from "../api/useAction";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { ProblemLines } from "../components/Notices";
import { BrowserSignIn } from "../connections/BrowserSignIn";
import { useConnections } from "../connections/ConnectionsProvider";

/** Whether each workspace is ready for a crawl, and the way on for one that is not. */
export function Setups({ first }: { first: WorkspaceSetup[] }): ReactNode {
  return (
    <ul className="setups" aria-label="Set-up">
      {first.map((setup) => (
        <Setup key={setup.name} first={setup} />
      ))}
    </ul>
  );
}

function Setup({ first }: { first: WorkspaceSetup }): ReactNode {
  const [setup, setSetup] = useState(first);
  const action = useAction();
  const { name, warehouse } = setup;
  const problem = action.problem ?? setup.problem;
  const connection = useConnections().all.find((one) => one.name === name);
  const needsBrowser =
    problem?.code === "not_signed_in" && connection?.databricks?.sign_in.method === "browser";
  const again = (): Promise<void> => accountApi.setUp(name).then(setSetup);
  return (
    <li>
      <div className="row">
        <strong className="grow clip">{name}</strong>
        {warehouse && <span className="muted clip">Uses the SQL warehouse {warehouse.name}</span>}
        <StatusMark
          mark={problem ? { tone: "warning", label: "Not ready" } : { tone: "done", label: "Ready" }}
        />
      </div>
      {needsBrowser ? (
        <>
          <p className="muted">Each workspace has its own browser sign-in.</p>
          <BrowserSignIn name={name} onSignedIn={again} />
        </>
      ) : (
        problem && (
          <div className="row">
            <ProblemLines problem={problem} />
            <Button icon={RefreshCw} isPending={action.busy} onPress={() => action.perform(again)}>
              Try again
            </Button>
          </div>
        )
      )}
    </li>
  );
}
