import { type ReactNode, useState } from "react";
import { api } from "../api/commands";
import type { Check, Connection } from "../api/types";
import { useAction } from "../api/useAction";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Checks } from "../components/Checks";
import { TextInput } from "../components/Fields";
import { ProblemNotice } from "../components/Notices";
import { useConnections } from "./ConnectionsProvider";

function describeTest({ databricks, bucket, read_only }: Connection): string {
  if (databricks) return "Writes nothing, and starts no warehouse.";
  return bucket && !read_only ? "Lists the tables, then writes and deletes one small object." : "Only reads.";
}

export function ConnectionTest({ connection }: { connection: Connection }): ReactNode {
  const { busy, problem, perform } = useAction();
  const [result, setResult] = useState<{ tested: Connection; checks: Check[] } | null>(null);

  async function test(): Promise<void> {
    setResult(null);
    setResult({ tested: connection, checks: await api.testConnection(connection.name, null) });
  }
  return (
    <>
      <div className="row">
        <Button isPending={busy} onPress={() => perform(test)}>
          Test connection
        </Button>
        <small>{describeTest(connection)}</small>
      </div>
      {problem && <ProblemNotice problem={problem} />}
      {/* A result says nothing about settings or a sign-in that came after it. */}
      {result?.tested === connection && <Checks label="Checks" checks={result.checks} />}
    </>
  );
}

export function DeepTest({ connection }: { connection: Connection }): ReactNode {
  const { deepTests } = useConnections();
  const test = deepTests.of(connection);
  const [schema, setSchema] = useState(test?.schema ?? "");
  return (
    <>
      <p className="muted">
        Tries each conversion and upgrade route on your warehouse, which it starts. It creates tiny tables
        named <code>lakeshift_test_…</code> in a scratch schema, and schemas of that name in{" "}
        <code>hive_metastore</code>, and drops them again. Parquet conversions leave a few files under the
        Parquet root.
      </p>
      <div className="row">
        <TextInput
          className="mono grow"
          aria-label="Scratch schema"
          placeholder="Scratch schema, as catalog.schema"
          value={schema}
          onChange={setSchema}
        />
        <Button
          isDisabled={!schema.trim()}
          isPending={test?.running}
          onPress={() => deepTests.start(connection, schema.trim())}
        >
          Run deep test
        </Button>
      </div>
      {test && test.checks.length > 0 && <Checks label="Deep checks" checks={test.checks} />}
      {test?.running && (
        <StatusMark mark={{ tone: "running", label: "Testing. You can leave this screen." }} />
      )}
      {test?.problem && <ProblemNotice problem={test.problem} />}
    </>
  );
}
