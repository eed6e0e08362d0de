import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { blocker, objectTask } from "../../test/upgrade";
import type { AccessChange } from "../api/types";
import { ChangeFacts } from "./ObjectFacts";

const access: AccessChange[] = [{ effect: "gained", principal: "analysts", privilege: "SELECT", reason: "" }];

test.each([
  ["Access", []],
  ["Access, if run", [blocker("duplicate")]],
])("the access that an object would give is headed %s", (heading, blockers) => {
  render(<ChangeFacts task={objectTask("table:sales.orders", { access, blockers })} />);

  expect(screen.getByText(/^Access/).textContent).toBe(heading);
});
