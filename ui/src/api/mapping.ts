/** The mapping editor's commands. They reject and dismiss as those in `commands.ts` do. */

import { invoke } from "@tauri-apps/api/core";
import type {
  CellProblem,
  CellRange,
  EditOutcome,
  ImportPreview,
  Layout,
  MappingDefaults,
  MappingDiff,
  MappingEdit,
  MappingExport,
  MappingProblem,
  MappingQuery,
  MappingRow,
  MappingView,
  Replace,
  UploadOutcome,
  UploadRequest,
} from "./types";

/** A connection, and the id of its open view. */
export type ViewHandle = { connection: string; view: number };

export const mappingApi = {
  open: (connection: string, query: MappingQuery): Promise<MappingView> =>
    invoke("open_mapping", { connection, query }),
  /** Notices a crawl or a change from the command line, and leaves the view as it is. */
  status: (handle: ViewHandle): Promise<EditOutcome> => invoke("mapping_status", { ...handle }),
  findRow: (handle: ViewHandle, source: string): Promise<number | null> =>
    invoke("find_mapping_row", { ...handle, source }),
  rows: (handle: ViewHandle, offset: number, limit: number): Promise<MappingRow[]> =>
    invoke("mapping_rows", { ...handle, offset, limit }),
  problems: (handle: ViewHandle, offset: number, limit: number): Promise<MappingProblem[]> =>
    invoke("mapping_problems", { ...handle, offset, limit }),
  /** The view's next problem after a cell, going round at the end. */
  nextProblem: (handle: ViewHandle, row: number, column: number): Promise<MappingProblem | null> =>
    invoke("next_mapping_problem", { ...handle, row, column }),

  /** The edit is stored at once, as unsaved. */
  edit: (handle: ViewHandle, edit: MappingEdit): Promise<EditOutcome> =>
    invoke("edit_mapping", { ...handle, edit }),
  /** What would be wrong with a cell that held `text`. */
  checkCell: (handle: ViewHandle, row: number, column: number, text: string): Promise<CellProblem | null> =>
    invoke("check_mapping_cell", { ...handle, row, column, text }),
  /** Values for a cell that hold `text`, best first. */
  complete: (handle: ViewHandle, row: number, column: number, text: string): Promise<string[]> =>
    invoke("complete_mapping_cell", { ...handle, row, column, text }),
  /** The range as text that a spreadsheet can paste. */
  copy: (handle: ViewHandle, range: CellRange): Promise<string> =>
    invoke("copy_mapping_cells", { ...handle, range }),
  previewReplace: (handle: ViewHandle, replace: Replace): Promise<MappingDiff> =>
    invoke("preview_mapping_replace", { ...handle, replace }),
  /** The default catalog that these would give. Rejects if they cannot be used. */
  previewDefaults: (connection: string, defaults: MappingDefaults): Promise<string> =>
    invoke("preview_mapping_defaults", { connection, defaults }),

  /** Both change nothing until the `import` edit. */
  previewFile: (connection: string): Promise<ImportPreview | null> =>
    invoke("preview_mapping_file", { connection }),
  previewDownload: (connection: string): Promise<ImportPreview> =>
    invoke("preview_mapping_download", { connection }),
  /** Writes what the editor shows, unsaved edits included. */
  export: (connection: string, layout: Layout): Promise<MappingExport | null> =>
    invoke("export_mapping", { connection, layout }),
  /** Uploads the saved mapping. Afterwards the view must be opened again. */
  upload: (connection: string, request: UploadRequest): Promise<UploadOutcome> =>
    invoke("upload_mapping", { connection, request }),
};
