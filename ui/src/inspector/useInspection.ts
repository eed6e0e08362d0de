import { useCallback, useMemo, useState } from "react";
import { inspectApi } from "../api/inspect";
import type { Inspection, InspectRequest } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { useOperations } from "../operations/OperationsProvider";
import type { TableRef } from "./tableRefs";

type Choices = Omit<InspectRequest, keyof TableRef>;

interface Answer {
  /** What was asked, which the rows are then asked with too. */
  request: InspectRequest;
  inspection: Inspection;
}

export interface Reading extends Query<Answer> {
  choices: Choices;
  choose: (change: Choices) => void;
}

/** Reads a table, and again after each run. Measuring costs a scan, so no later reading repeats it unasked. */
export function useInspection(table: TableRef): Reading {
  const { revision } = useOperations();
  const [chosen, setChosen] = useState<{ choices: Choices; revision: number }>({ choices: {}, revision });
  const choices = useMemo(
    () => (chosen.revision === revision ? chosen.choices : { ...chosen.choices, measure: false }),
    [chosen, revision],
  );
  const query = useQuery(
    useCallback(async () => {
      const request = { ...table, ...choices };
      return { request, inspection: await inspectApi.inspect(request) };
    }, [table, choices]),
    revision,
  );
  const choose = (change: Choices): void =>
    setChosen({ choices: { ...choices, measure: false, ...change }, revision });
  return { ...query, choices, choose };
}
