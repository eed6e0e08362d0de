import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { PartitionEditor } from "./PartitionEditor";

test("correcting one inferred type reports every column", async () => {
  const onChange = vi.fn();
  const year = { name: "year", data_type: "int" };
  render(
    <PartitionEditor
      inferred={[year, { name: "price", data_type: "double" }]}
      chosen={[]}
      onChange={onChange}
    />,
  );

  await user.selectOptions(screen.getByLabelText("Type of price"), "decimal(p,s)");

  expect(onChange).toHaveBeenCalledExactlyOnceWith([year, { name: "price", data_type: "decimal(18,2)" }]);
});

test("folders without keys are planned only once every level has a name", async () => {
  const onChange = vi.fn();
  render(<PartitionEditor inferred={[]} chosen={[]} onChange={onChange} />);

  await user.click(screen.getByText("Add a level"));
  await user.type(screen.getByLabelText("Name of level 1"), "year{Enter}");
  expect(onChange).not.toHaveBeenCalled();
  await user.type(screen.getByLabelText("Name of level 2"), " month {Enter}");

  expect(onChange).toHaveBeenCalledExactlyOnceWith(
    ["year", "month"].map((name) => ({ name, data_type: "string" })),
  );
});
