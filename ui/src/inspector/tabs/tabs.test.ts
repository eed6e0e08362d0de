import { expect, test } from "vitest";
import type { InspectedColumn, TrackingLayer } from "../../api/types";
import { columnLines } from "./columnLines";
import { drawTracking, lineage } from "./trackingLayout";

function column(name: string, ...children: InspectedColumn[]): InspectedColumn {
  return { name, children, data_type: "struct", nullable: true, comment: null };
}
const SCHEMA = [column("id"), column("home", column("city"), column("geo", column("lat")))];

test.each([
  { name: "all is unfolded at first", folded: [], search: "", lines: "0id 0home 1city 1geo 2lat" },
  { name: "a folded column hides its parts", folded: ["/1"], search: "", lines: "0id 0home" },
  {
    name: "a search looks inside, and keeps ancestors",
    folded: ["/1"],
    search: " LAT",
    lines: "0home 1geo 2lat",
  },
])("schema: $name", ({ folded, search, lines }) => {
  const shown = columnLines(SCHEMA, new Set(folded), search);
  expect(shown.map(({ depth, column: { name } }) => `${depth}${name}`).join(" ")).toBe(lines);
});

function layer(links: Record<string, string[]>): TrackingLayer {
  const about = { label: "", detail: "", is_used: true, is_missing: false };
  const nodes = Object.entries(links).map(([id, to]) => ({ ...about, id, links: to }));
  return { title: "", explanation: "", more: 0, nodes };
}
const LAYERS = [
  layer({ list: ["m1", "m2"] }),
  layer({ m1: ["a", "undrawn"], m2: ["b"] }),
  layer({ a: [], b: [] }),
];

test("a drawing fills its room, scrolls in less, and links only what it draws", () => {
  expect(drawTracking(LAYERS, 988).width).toBe(988);
  expect(drawTracking(LAYERS, 200).width).toBeGreaterThan(200);
  const links = drawTracking(LAYERS, 988).links.map(({ from, to }) => `${from.id}>${to.id}`);
  expect(links).toEqual(["list>m1", "list>m2", "m1>a", "m2>b"]);
});

test("a file's lineage leaves out its siblings", () => {
  expect(lineage("m1", drawTracking(LAYERS, 988).links)).toEqual(new Set(["list", "m1", "a"]));
});
