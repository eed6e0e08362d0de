import { expect, test } from "vitest";
import { fillAsFarAs, fillDown, only, rangeOf } from "../selection";
import { move } from "./moves";

const SIZE = { rows: 100, columns: 4 };

/** The active cell and the range after these keys, from row 10 and column 1. */
function after(keys: string[]): string {
  let selection = only({ row: 10, column: 1 });
  for (const chord of keys) {
    const held = chord.split("+");
    const stroke = { key: held.at(-1) ?? "", shift: held.includes("Shift"), command: held.includes("Ctrl") };
    selection = move(selection, stroke, SIZE, 20)?.selection ?? selection;
  }
  const { top, left, bottom, right } = rangeOf(selection);
  return `${selection.active.row},${selection.active.column} in ${top},${left}:${bottom},${right}`;
}

test.each([
  { name: "arrows stop at the edge", keys: ["ArrowLeft", "ArrowLeft"], gives: "10,0 in 10,0:10,0" },
  { name: "Ctrl goes to the edge", keys: ["Ctrl+ArrowDown"], gives: "99,1 in 99,1:99,1" },
  { name: "Home and End keep the row", keys: ["Home", "End"], gives: "10,3 in 10,3:10,3" },
  { name: "Ctrl+End is the last cell", keys: ["Ctrl+End"], gives: "99,3 in 99,3:99,3" },
  { name: "pages stop at the top", keys: ["PageUp", "PageDown"], gives: "20,1 in 20,1:20,1" },
  { name: "Shift extends", keys: ["Shift+ArrowUp", "Shift+ArrowRight"], gives: "10,1 in 9,1:10,2" },
  { name: "Shift shrinks again", keys: ["Shift+PageDown", "Shift+ArrowUp"], gives: "10,1 in 10,1:29,1" },
  { name: "an arrow leaves from the active cell", keys: ["Ctrl+a", "ArrowDown"], gives: "11,1 in 11,1:11,1" },
  { name: "Ctrl+A keeps the active cell", keys: ["Ctrl+a"], gives: "10,1 in 0,0:99,3" },
  { name: "Ctrl+Space takes columns", keys: ["Shift+ArrowRight", "Ctrl+ "], gives: "10,1 in 0,1:99,2" },
  { name: "Shift+Space takes rows", keys: ["Shift+ ", "Shift+ArrowDown"], gives: "10,1 in 10,0:11,3" },
  { name: "Tab goes on in the next row", keys: ["End", "Tab"], gives: "11,0 in 11,0:11,0" },
  { name: "Shift+Tab goes back a row", keys: ["Home", "Shift+Tab"], gives: "9,3 in 9,3:9,3" },
])("$name", ({ keys, gives }) => {
  expect(after(keys)).toBe(gives);
});

test("Tab leaves the sheet from its last cell", () => {
  const tab = { key: "Tab", shift: false, command: false };
  expect(move(only({ row: 99, column: 3 }), tab, SIZE, 20)).toBeNull();
});

const rows = (top: number, bottom: number) => ({ top, bottom, left: 1, right: 2 });

test("fill down repeats the first row, or the row above a single one", () => {
  expect(fillDown(rows(3, 6))).toEqual({ from: rows(3, 3), to: rows(3, 6) });
  expect(fillDown(rows(3, 3))).toEqual({ from: rows(2, 2), to: rows(2, 3) });
  expect(fillDown(rows(0, 0))).toBeNull();
});

test("the fill handle writes only outside its range", () => {
  expect(fillAsFarAs(rows(3, 4), 9)?.to).toEqual(rows(5, 9));
  expect(fillAsFarAs(rows(3, 4), 0)?.to).toEqual(rows(0, 2));
  expect(fillAsFarAs(rows(3, 4), 4)).toBeNull();
});
