import { createContext, useContext } from "react";
import type { Task } from "../api/types";
import { type TableRef, taskTable } from "./tableRefs";

/** A task's entry may not exist yet, so its table goes by its folder, unless a screen knows that it was picked by name. */
export const TaskTables = createContext<(task: Task) => TableRef | null>(taskTable);

export function useTaskTable(): (task: Task) => TableRef | null {
  return useContext(TaskTables);
}
