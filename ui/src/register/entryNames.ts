/** A table's name in a catalog, while it is being made up. The service decides whether it is legal. */

import type { CatalogName } from "../api/types";
import { type CatalogConnection, CATALOGS } from "../connections/catalogs";

function partsIn({ catalog }: CatalogConnection): number {
  return CATALOGS[catalog.kind].naming.split(".").length;
}

/** A name to start from. A schema that the table's own name lacks is left to choose, and never guessed. */
export function suggestedName(catalog: CatalogConnection, table: string): string {
  const parts = table.split(".").slice(-partsIn(catalog));
  return parts.map((part) => part.toLowerCase().replace(/\W/g, "_")).join(".");
}

export function lacksSchema({ connection, name }: CatalogName, catalogs: CatalogConnection[]): boolean {
  return catalogs.some((catalog) => catalog.name === connection && name.split(".").length < partsIn(catalog));
}

/** `schema` is a full name, as a listing gives it. */
export function inSchema(catalog: CatalogConnection, schema: string, name: string): string {
  return [...schema.split("."), name.split(".").at(-1)].slice(-partsIn(catalog)).join(".");
}
