import type { Connection } from "../api/types";
import { blankCatalog } from "./catalogs";
import type { ConnectionDialog } from "./ConnectionsProvider";
import { METHODS } from "./signInMethods";

const BLANK_WORKSPACE: Connection = {
  name: "",
  location: "",
  colour: null,
  read_only: false,
  databricks: {
    sign_in: METHODS.browser.blank,
    secrets: "keyring",
    workspace_id: null,
    warehouse_id: null,
    cluster_id: null,
    audit_catalog: null,
    parquet_root: null,
    cannot_rename_iceberg: false,
  },
};

export const ADD_WORKSPACE: ConnectionDialog = {
  kind: "form",
  start: { connection: BLANK_WORKSPACE, replaces: null, profile: null },
};

const BLANK_BUCKET: Connection = {
  ...BLANK_WORKSPACE,
  databricks: null,
  bucket: { has_keys: false, key_id: null, profile: null, endpoint: null, region: null },
};

export const ADD_BUCKET: ConnectionDialog = {
  kind: "form",
  start: { connection: BLANK_BUCKET, replaces: null, profile: null },
};

export const ADD_CATALOG: ConnectionDialog = {
  kind: "form",
  start: {
    connection: { ...BLANK_WORKSPACE, databricks: null, catalog: blankCatalog("hive") },
    replaces: null,
    profile: null,
  },
};

export function editing(connection: Connection): ConnectionDialog {
  return { kind: "form", start: { connection, replaces: connection.name, profile: null } };
}

export function importing(profile: string, connection: Connection): ConnectionDialog {
  return { kind: "form", start: { connection, replaces: null, profile } };
}
