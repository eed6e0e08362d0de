import { createContext, useContext } from "react";
import type { Task } from "../api/types";
import { type TableRef, taskTable } from "./tableRefs";

/** A task gives only its table's folder. A screen that knows the table's name in a catalog provides that instead. */
export const TaskTables = createContext<(task: Task) => TableRef | null>(taskTable);

export function useTaskTable(): (task: Task) => TableRef | null {
  return useContext(TaskTables);
}
