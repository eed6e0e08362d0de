import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { RecordKeyEditor } from "./RecordKeyEditor";

const columns = [
  { name: "price", data_type: "double" },
  { name: "id", data_type: "long" },
  { name: "shop", data_type: "string" },
];

function edit(record_key: string[], key_columns = ["id", "shop"]) {
  const onChange = vi.fn();
  const keys = { record_key, ordering_field: record_key.length > 0 ? "price" : null };
  render(<RecordKeyEditor choices={{ columns, key_columns }} keys={keys} onChange={onChange} />);
  return onChange;
}

test("a native table starts with the first column that can be a key", async () => {
  const onChange = edit([]);
  await user.click(screen.getByLabelText(/Native/));
  expect(onChange).toHaveBeenCalledExactlyOnceWith({ record_key: ["id"], ordering_field: null });
});

test("a key grows only by columns that can be in one and are not yet", async () => {
  const onChange = edit(["id"]);
  const adding = screen.getByLabelText<HTMLSelectElement>("Add a column to the key");
  expect([...adding.options].map(({ value }) => value)).toEqual(["", "shop"]);
  await user.selectOptions(adding, "shop");
  expect(onChange).toHaveBeenCalledExactlyOnceWith({ record_key: ["id", "shop"], ordering_field: "price" });
});

test("adopting clears the key and the ordering field", async () => {
  const onChange = edit(["id"]);
  await user.click(screen.getByLabelText(/Adopt/));
  expect(onChange).toHaveBeenCalledExactlyOnceWith({ record_key: [], ordering_field: null });
});

test("a table with no column for a key can only be adopted", () => {
  edit([], []);
  expect(screen.getByLabelText<HTMLInputElement>(/Native/).disabled).toBe(true);
});
