import { useEffect, useMemo, useRef, useState } from "react";
import { inspectApi } from "../api/inspect";
import { toProblem } from "../api/problem";
import type { TableHealth, Task } from "../api/types";

export type HealthCheck = Pick<TableHealth, "findings" | "gaps" | "problem">;

export interface HealthChecks {
  /** By `fqn`. A table is absent until it has been checked. */
  done: ReadonlyMap<string, HealthCheck>;
  /** Moves a table to the head of the queue. */
  hurry: (fqn: string) => void;
}

/** A request cannot be cancelled, so each is kept small and none follows once the review is left. */
const BATCH = 10;

async function check(connection: string | null, tables: string[]): Promise<[string, HealthCheck][]> {
  const unchecked = { findings: [], gaps: ["It was not checked."], problem: null };
  try {
    const scan = await inspectApi.scan({ connection, place: null, tables });
    return tables.map((fqn) => [fqn, scan.tables.find((table) => table.fqn === fqn) ?? unchecked]);
  } catch (error) {
    return tables.map((fqn) => [fqn, { findings: [], gaps: [], problem: toProblem(error) }]);
  }
}

/** Checks a plan's tables in the background, once however often their options change. */
export function useHealthChecks(tasks: readonly Task[] | undefined): HealthChecks {
  const names = useMemo(() => JSON.stringify(tasks?.map(({ fqn }) => fqn) ?? []), [tasks]);
  const connection = tasks?.find(({ site }) => site)?.site?.connection ?? null;
  const [done, setDone] = useState<HealthChecks["done"]>(new Map());
  const hurried = useRef<string>(null);

  useEffect(() => {
    const waiting = new Set(JSON.parse(names) as string[]);
    async function checkAll(): Promise<void> {
      while (waiting.size > 0) {
        const first = hurried.current !== null && waiting.has(hurried.current) ? [hurried.current] : [];
        const batch = [...new Set([...first, ...waiting])].slice(0, BATCH);
        for (const fqn of batch) waiting.delete(fqn);
        const checked = await check(connection, batch);
        setDone((last) => new Map([...last, ...checked]));
      }
    }
    void checkAll();
    return () => waiting.clear();
  }, [names, connection]);

  return { done, hurry: (fqn) => void (hurried.current = fqn) };
}
