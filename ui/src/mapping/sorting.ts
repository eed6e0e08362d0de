import type { MappingQuery } from "../api/types";
import { FILE_ORDER } from "./Editor";

type Order = Pick<MappingQuery, "sort" | "descending">;

/** A header goes from ascending to descending, and then back to the file's order. */
export function sortBy({ sort, descending }: Order, column: number): Order {
  if (sort !== column) return { sort: column, descending: false };
  return descending ? FILE_ORDER : { sort, descending: true };
}
