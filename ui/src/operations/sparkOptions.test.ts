import { expect, test } from "vitest";
import { sparkOptions } from "./sparkOptions";

test.each([
  { name: "a plain value", value: "orders", quoted: '"orders"' },
  { name: "a quote cannot end the string", value: 'a").save("b', quoted: String.raw`"a\").save(\"b"` },
  { name: "a final backslash cannot take the quote", value: "a\\", quoted: String.raw`"a\\"` },
  { name: "a line break stays on its line", value: "a\nb", quoted: String.raw`"a\nb"` },
])("writer options: $name", ({ value, quoted }) => {
  expect(sparkOptions({ a: "1", name: value })).toBe(`.option("a", "1")\n.option("name", ${quoted})`);
});
