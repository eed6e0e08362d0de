import { FileSearch } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/commands";
import type { Profile } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { Message } from "../components/Message";
import { Empty, Loading, ProblemNotice } from "../components/Notices";
import { useConnections } from "./ConnectionsProvider";
import { ADD_WORKSPACE, importing } from "./formStarts";
import { METHODS } from "./signInMethods";

export function ProfileList(): ReactNode {
  const { showDialog } = useConnections();
  const { data: profiles, problem, reload } = useQuery(api.profiles);
  if (problem)
    return <ProblemNotice title="The profiles could not be read" problem={problem} onRetry={reload} />;
  if (!profiles) return <Loading>Looking for profiles…</Loading>;
  if (profiles.length === 0) {
    return (
      <Empty
        icon={FileSearch}
        title="No profiles found"
        action={<Button onPress={() => showDialog(ADD_WORKSPACE)}>Add a workspace…</Button>}
      >
        There is none in <code>~/.databrickscfg</code>, and <code>DATABRICKS_HOST</code> is not set.
      </Empty>
    );
  }
  return (
    <>
      <p className="muted">
        From <code>~/.databrickscfg</code> and the <code>DATABRICKS_*</code> variables. Neither is changed.
      </p>
      <ul className="profiles">
        {profiles.map((profile, index) => (
          <ProfileLine key={index} profile={profile} />
        ))}
      </ul>
    </>
  );
}

function ProfileLine({
  profile: { name, is_default, connection, problem },
}: {
  profile: Profile;
}): ReactNode {
  const { showDialog } = useConnections();
  return (
    <li className="row">
      <div className="grow">
        <strong>{name}</strong> {is_default && <span className="badge muted">Default</span>}
        <small>
          {connection?.databricks &&
            `${connection.location} · ${METHODS[connection.databricks.sign_in.method].label}`}
          {problem && <Message text={`${problem.message}. ${problem.next_step}`} />}
        </small>
      </div>
      {connection && (
        <Button aria-label={`Import ${name}`} onPress={() => showDialog(importing(name, connection))}>
          Import…
        </Button>
      )}
    </li>
  );
}
