import { useState } from "react";
import { api } from "../api/commands";
import { toProblem } from "../api/problem";
import type { Check, Connection, Problem } from "../api/types";

export interface DeepTest {
  schema: string;
  checks: Check[];
  running: boolean;
  problem: Problem | null;
}

export interface DeepTests {
  of: (connection: Connection) => DeepTest | undefined;
  start: (connection: Connection, schema: string) => void;
}

const keyOf = ({ name, location }: Connection): string => JSON.stringify([name, location]);

/** Each connection's latest deep test. One takes minutes, so it outlives the screen that started it. */
export function useDeepTests(onEnd: () => Promise<void>): DeepTests {
  const [tests, setTests] = useState<ReadonlyMap<string, DeepTest>>(new Map());

  function start(connection: Connection, schema: string): void {
    let test: DeepTest = { schema, checks: [], running: true, problem: null };
    function update(change: Partial<DeepTest>): void {
      const next = (test = { ...test, ...change });
      setTests((last) => new Map(last).set(keyOf(connection), next));
    }
    update({});
    // A report can arrive after the answer, which already holds it.
    const report = (check: Check): void => update(test.running ? { checks: [...test.checks, check] } : {});
    api
      .deepTestConnection(connection.name, schema, report)
      .then((checks) => update({ checks, running: false }))
      .then(onEnd)
      .catch((error) => update({ problem: toProblem(error), running: false }));
  }
  return { of: (connection) => tests.get(keyOf(connection)), start };
}
