import type { InspectedColumn } from "../../api/types";

export interface ColumnLine {
  column: InspectedColumn;
  depth: number;
  /** Its position and those of its ancestors, since names can repeat or hold dots. */
  key: string;
}

/** A schema as the lines of a tree. A search keeps each match with its ancestors, and looks inside folded columns. */
export function columnLines(
  columns: readonly InspectedColumn[],
  folded: ReadonlySet<string>,
  search: string,
): ColumnLine[] {
  const wanted = search.trim().toLowerCase();
  function linesOf(siblings: readonly InspectedColumn[], parent: string, depth: number): ColumnLine[] {
    return siblings.flatMap((column, index) => {
      const key = `${parent}/${index}`;
      const inner = folded.has(key) && !wanted ? [] : linesOf(column.children, key, depth + 1);
      const isShown = inner.length > 0 || column.name.toLowerCase().includes(wanted);
      return isShown ? [{ column, depth, key }, ...inner] : [];
    });
  }
  return linesOf(columns, "", 0);
}
