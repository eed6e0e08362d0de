import type { FileRole, PartitionField, TableFormat, WriteMode } from "../api/types";

export const WRITE_MODES: Record<WriteMode, string> = {
  copy_on_write: "Copy-on-write",
  merge_on_read: "Merge-on-read",
};

export const FILE_ROLES: Record<FileRole, string> = {
  data: "Data",
  deletion_vector: "Deletion vector",
  position_deletes: "Position deletes",
  equality_deletes: "Equality deletes",
  log: "Log",
};

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function partitionText({ column, transform }: PartitionField): string {
  return transform === null ? column : `${transform}(${column})`;
}

/** What each format calls the files that change its data files' rows. */
export const CHANGE_FILES: Record<TableFormat, string> = {
  DELTA: "Deletion vectors",
  ICEBERG: "Delete files",
  HUDI: "Logs",
  PARQUET: "Change files",
};
