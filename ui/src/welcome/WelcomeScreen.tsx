import {
  ArrowRightLeft,
  Boxes,
  Cloud,
  FileInput,
  FlaskConical,
  FolderOpen,
  Library,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import logo from "../../../icons/icon.svg";
import { Button } from "../components/Button";
import { useConnections } from "../connections/ConnectionsProvider";
import { ADD_BUCKET, ADD_CATALOG, ADD_WORKSPACE } from "../connections/formStarts";
import { OpenFolderForm, SampleForm } from "../connections/FolderForms";
import { useWizard } from "../convert/WizardProvider";

const JOBS: [LucideIcon, string, string][] = [
  [
    Boxes,
    "Upgrade to Unity Catalog",
    "Crawl a Hive metastore and see what is in the way. Then upgrade its tables, views and grants.",
  ],
  [
    ArrowRightLeft,
    "Convert table formats",
    "Between Delta, Iceberg, Hudi and Parquet, in place. Previewed first, and verified after.",
  ],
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
          <p className="muted">Connect to your tables, or try both jobs on the sample.</p>
        </div>
      </header>
      <ul className="jobs">
        {JOBS.map(([Icon, title, text]) => (
          <li key={title}>
            <h2 className="minor">
              <Icon /> {title}
            </h2>
            <small>{text}</small>
          </li>
        ))}
      </ul>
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
          <Library /> Connect to a catalog or a bucket
        </h2>
        <div className="row">
          <p className="muted grow">Hive, Glue or Unity; S3, Azure or Google.</p>
          <Button onPress={() => showDialog(ADD_CATALOG)}>Add a catalog…</Button>
          <Button onPress={() => showDialog(ADD_BUCKET)}>Add a bucket…</Button>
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
      <Button variant="quiet" icon={FileInput} onPress={openSavedPlan}>
        Open a saved plan…
      </Button>
    </div>
  );
}
