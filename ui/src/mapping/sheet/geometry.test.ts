import { expect, test } from "vitest";
import { cellAt, layOut, ROW_HEIGHT, scrollFor } from "./geometry";

const COLUMNS = ["source_table", "catalog", "schema", "table"].map((key) => ({
  key,
  title: key,
  is_editable: true,
}));
const geometry = layOut(COLUMNS, 1000, { source_table: 138, catalog: 200, schema: 200, table: 200 });
/** Ten rows under the header, from row 100, with the first 150 pixels of `catalog` scrolled away. */
const view = {
  scrollTop: 100 * ROW_HEIGHT,
  scrollLeft: 150,
  clientWidth: 500,
  clientHeight: 11 * ROW_HEIGHT,
};

test("a frozen column covers those that scroll under it", () => {
  expect(geometry.frozen).toBe(200);
  expect(cellAt(199, ROW_HEIGHT, geometry, 1000, view)).toEqual({ row: 100, column: 0 });
  expect(cellAt(260, 2 * ROW_HEIGHT, geometry, 1000, view)).toEqual({ row: 101, column: 2 });
});

test("a point outside the sheet is its nearest cell", () => {
  expect(cellAt(-5, 1e6, geometry, 1000, view)).toEqual({ row: 999, column: 0 });
});

test.each([
  { name: "a cell in sight needs none", row: 109, column: 2, top: 100, left: 150 },
  { name: "the next row needs one", row: 110, column: 0, top: 101, left: 150 },
  { name: "a cell comes out from under the frozen ones", row: 99, column: 1, top: 99, left: 0 },
  { name: "a far one comes to the middle", row: 500, column: 3, top: 495.5, left: 400 },
])("scrolling: $name", ({ row, column, top, left }) => {
  expect(scrollFor({ row, column }, geometry, view)).toEqual({ top: top * ROW_HEIGHT, left });
});
