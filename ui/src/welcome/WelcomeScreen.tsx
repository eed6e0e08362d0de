import {
  Cloud,
  Eye,
  FileInput,
  FlaskConical,
  FolderOpen,
  type LucideIcon,
  ShieldCheck,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import logo from "../../../icons/icon.svg";
import { Button } from "../components/Button";
import { useConnections } from "../connections/ConnectionsProvider";
import { ADD_WORKSPACE } from "../connections/formStarts";
import { OpenFolderForm, SampleForm } from "../connections/FolderForms";
import { useWizard } from "../convert/WizardProvider";

const PROMISES: [LucideIcon, string, string][] = [
  [Eye, "Previewed", "See each step and its cost before anything is written."],
  [ShieldCheck, "Verified", "Every result is reopened and compared with its source."],
  [Undo2, "Undoable", "The old table is kept until you clean it up."],
];

export function WelcomeScreen(): ReactNode {
  const { showDialog } = useConnections();
  const { openSavedPlan } = useWizard();
  return (
    <div className="centered welcome">
      <header>
        <img src={logo} alt="" />
        <div>
          <h1>Welcome to Lakeshift</h1>
          <p className="muted">Convert tables in place between Delta, Iceberg and Parquet.</p>
        </div>
      </header>
      <section className="card">
        <h2>
          <Cloud /> Connect to Databricks
        </h2>
        <div className="row">
          <p className="muted grow">Your SQL warehouse does the work.</p>
          <Button onPress={() => showDialog({ kind: "import" })}>Import a profile…</Button>
          <Button onPress={() => showDialog(ADD_WORKSPACE)}>Add a workspace…</Button>
        </div>
      </section>
      <section className="card">
        <h2>
          <FolderOpen /> Open a folder of tables
        </h2>
        <OpenFolderForm />
      </section>
      <section className="card">
        <h2>
          <FlaskConical /> Or try it on the sample
        </h2>
        <SampleForm />
      </section>
      <ul className="promises">
        {PROMISES.map(([Icon, title, text]) => (
          <li key={title}>
            <h3>
              <Icon /> {title}
            </h3>
            <small>{text}</small>
          </li>
        ))}
      </ul>
      <Button variant="quiet" icon={FileInput} onPress={openSavedPlan}>
        Open a saved plan…
      </Button>
    </div>
  );
}
