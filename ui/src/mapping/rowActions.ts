/** What can be done to whole rows, from the cells' menu or in bulk. */

import { CircleMinus, CirclePlay, ListPlus, ListX, type LucideIcon, RotateCcw } from "lucide-react";
import type { CellRange, MappingColumn, MappingEdit } from "../api/types";

interface RowAction {
  key: string;
  name: string;
  icon: LucideIcon;
  hint: string;
  /** The action as a button says it, given words such as `3 rows`. */
  label: (rows: string) => string;
  edit: (range: CellRange) => MappingEdit;
}

export function setColumn(range: CellRange, column: number, text: string): MappingEdit {
  return { do: "set", range: { ...range, left: column, right: column }, text };
}

export function rowActions(columns: MappingColumn[], onlyListed: boolean): RowAction[] {
  const skip = columns.findIndex(({ key }) => key === "skip");
  const forget = onlyListed
    ? {
        name: "Remove from the mapping",
        icon: ListX,
        hint: "Forgets what the rows say. Their objects are left out.",
        label: (rows: string) => `Remove ${rows}`,
      }
    : {
        name: "Reset",
        icon: RotateCcw,
        hint: "Forgets what the rows say, so that they inherit everything.",
        label: (rows: string) => `Reset ${rows}`,
      };
  return [
    {
      key: "skip",
      name: "Skip",
      icon: CircleMinus,
      hint: "The upgrade passes over them. Their targets are kept.",
      label: (rows) => `Skip ${rows}`,
      edit: (range) => setColumn(range, skip, "yes"),
    },
    {
      key: "unskip",
      name: "Unskip",
      icon: CirclePlay,
      hint: "The upgrade takes them again.",
      label: (rows) => `Unskip ${rows}`,
      edit: (range) => setColumn(range, skip, "no"),
    },
    {
      key: "add",
      name: "Add to the mapping",
      icon: ListPlus,
      hint: "Unmapped rows get their default targets. The others stay as they are.",
      label: (rows) => `Add ${rows}`,
      edit: (range) => ({ do: "add", range }),
    },
    { key: "remove", ...forget, edit: (range) => ({ do: "remove", range }) },
  ];
}
