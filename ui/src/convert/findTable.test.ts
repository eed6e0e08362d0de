import { expect, test } from "vitest";
import { FOLDER, WORKSPACE } from "../../test/builders";
import { connectionAround } from "./findTable";

const INNER = { ...FOLDER, name: "sales", location: "/lake/sales" };

test.each([
  { name: "the innermost folder", path: "/lake/sales/orders", current: WORKSPACE, found: INNER },
  { name: "the current one if it holds it", path: "/lake/sales/orders", current: FOLDER, found: FOLDER },
  { name: "the table's own folder", path: "/lake/sales", current: null, found: INNER },
  {
    name: "not one whose name only begins alike",
    path: "/lakehouse/orders",
    current: FOLDER,
    found: undefined,
  },
])("a table's connection: $name", ({ path, current, found }) => {
  expect(connectionAround(path, [FOLDER, INNER, WORKSPACE], current)).toBe(found);
});
