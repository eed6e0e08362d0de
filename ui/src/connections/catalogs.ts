/** The words and fields of each kind of catalog server. The service decides what is missing or wrong. */

import type { CatalogKind, CatalogSettings, Connection } from "../api/types";

interface CatalogText {
  label: string;
  /** The label, an example and an explanation of its address. */
  address: string;
  example: string;
  hint: string;
  /** The parts of a table's name. */
  naming: string;
}

export const CATALOGS: Record<CatalogKind, CatalogText> = {
  hive: {
    label: "Hive Metastore",
    address: "Thrift address",
    example: "thrift://metastore.example.com:9083",
    hint: "As in hive.metastore.uris.",
    naming: "schema.table",
  },
  glue: {
    label: "AWS Glue",
    address: "Region",
    example: "eu-north-1",
    hint: "Or REGION/ACCOUNT, for another account.",
    naming: "schema.table",
  },
  unity: {
    label: "Unity Catalog (open source)",
    address: "Server URL",
    example: "https://unity.example.com",
    hint: "For Databricks, add a workspace instead.",
    naming: "catalog.schema.table",
  },
};

export const TOKEN_PLACES = {
  none: "No token",
  keyring: "A token in the system keyring",
  environment: "The variable LAKESHIFT_UNITY_TOKEN",
};

export const OWN_TARGET = "A local catalog in Lakeshift’s own folder";

export type CatalogConnection = Connection & { catalog: CatalogSettings };

export function isCatalog(connection: Connection | null | undefined): connection is CatalogConnection {
  return Boolean(connection?.catalog);
}

/** A Unity Catalog server is where an upgrade ends, so it has nothing to crawl, map or upgrade. */
export function isUnity(connection: Connection | null): boolean {
  return connection?.catalog?.kind === "unity";
}

/** Whether its tables are listed schema by schema, under their names. */
export function hasNamespaces(connection: Connection | null): boolean {
  return Boolean(connection?.databricks ?? connection?.catalog);
}

export function blankCatalog(kind: CatalogKind): CatalogSettings {
  return { kind, target: null, profile: null, endpoint: null, token: null, storage_root: null };
}
