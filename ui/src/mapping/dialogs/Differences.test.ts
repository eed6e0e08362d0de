import { expect, test } from "vitest";
import { splitAtChange } from "./Differences";

test.each([
  { text: "main.sales.orders", other: "main.sold.orders", parts: ["main.", "sales", ".orders"] },
  { text: "main.sales.orders, skip", other: "main.sales.orders", parts: ["main.sales.orders", ", skip", ""] },
  { text: "a.a", other: "a.a.a", parts: ["a.a", "", ""] },
  { text: "main.sales", other: "", parts: ["", "main.sales", ""] },
])("$text beside $other", ({ text, other, parts }) => {
  expect(splitAtChange(text, other)).toEqual(parts);
});
