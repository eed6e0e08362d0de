import type { Facet, InventoryQuery, InventorySort } from "../api/types";

export const EVERYTHING: InventoryQuery = { search: "", filters: {}, sort: "name", descending: false };

export function isNarrowed({ search, filters }: InventoryQuery): boolean {
  return search.trim() !== "" || Object.keys(filters).length > 0;
}

/** No values take the facet's filter away. */
export function withFilter(query: InventoryQuery, facet: Facet, values: string[]): InventoryQuery {
  const filters = Object.entries({ ...query.filters, [facet]: values }).filter(
    ([, chosen]) => chosen.length > 0,
  );
  return { ...query, filters: Object.fromEntries(filters) };
}

/** The same column again turns the order round. Sizes begin with the largest. */
export function sortedBy(query: InventoryQuery, sort: InventorySort): InventoryQuery {
  return { ...query, sort, descending: query.sort === sort ? !query.descending : sort === "size" };
}
