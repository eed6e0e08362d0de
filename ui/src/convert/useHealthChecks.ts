import { useEffect, useMemo, useRef, useState } from "react";
import { inspectApi } from "../api/inspect";
import { toProblem } from "../api/problem";
import type { TableHealth, Task } from "../api/types";
import { useTaskTable } from "../inspector/taskTables";

export type HealthCheck = Pick<TableHealth, "findings" | "gaps" | "problem">;

export interface HealthChecks {
  /** By `fqn`. A table is absent until it has been checked. */
  done: ReadonlyMap<string, HealthCheck>;
  /** Moves a table to the head of the queue. */
  hurry: (fqn: string) => void;
}

/** A request cannot be cancelled, so each is kept small and none follows once the review is left. */
const BATCH = 10;

/** `names` has what each table is asked for by. The answer gives a folder's table under its `fqn` either way. */
async function check(
  connection: string | null,
  tables: string[],
  names: ReadonlyMap<string, string>,
): Promise<[string, HealthCheck][]> {
  const unchecked = { findings: [], gaps: ["It was not checked."], problem: null };
  try {
    const scan = await inspectApi.scan({
      connection,
      place: null,
      tables: tables.map((fqn) => names.get(fqn) ?? fqn),
    });
    return tables.map((fqn) => [fqn, scan.tables.find((table) => table.fqn === fqn) ?? unchecked]);
  } catch (error) {
    return tables.map((fqn) => [fqn, { findings: [], gaps: [], problem: toProblem(error) }]);
  }
}

/** Checks a plan's tables in the background, once however often their options change. */
export function useHealthChecks(tasks: readonly Task[] | undefined): HealthChecks {
  const taskTable = useTaskTable();
  const [asked, connection] = useMemo(() => {
    const refs = tasks?.map((task) => [task.fqn, taskTable(task)] as const) ?? [];
    return [
      JSON.stringify(refs.map(([fqn, ref]) => [fqn, ref?.table ?? fqn])),
      refs.find(([, ref]) => ref?.connection)?.[1]?.connection ?? null,
    ] as const;
  }, [tasks, taskTable]);
  const [done, setDone] = useState<HealthChecks["done"]>(new Map());
  const hurried = useRef<string>(null);

  useEffect(() => {
    const names = new Map(JSON.parse(asked) as [string, string][]);
    const waiting = new Set(names.keys());
    async function checkAll(): Promise<void> {
      while (waiting.size > 0) {
        const first = hurried.current !== null && waiting.has(hurried.current) ? [hurried.current] : [];
        const batch = [...new Set([...first, ...waiting])].slice(0, BATCH);
        for (const fqn of batch) waiting.delete(fqn);
        const checked = await check(connection, batch, names);
        setDone((last) => new Map([...last, ...checked]));
      }
    }
    void checkAll();
    return () => waiting.clear();
  }, [asked, connection]);

  return { done, hurry: (fqn) => void (hurried.current = fqn) };
}
