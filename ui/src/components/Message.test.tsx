import { render } from "@testing-library/react";
import { expect, test } from "vitest";
import { Message } from "./Message";

test.each([
  { name: "names become code", text: "`a` and `b` differ", shown: "a and b differ", code: ["a", "b"] },
  { name: "markup stays text", text: "`<b>x</b>` is odd", shown: "<b>x</b> is odd", code: ["<b>x</b>"] },
  { name: "a backtick in a name is kept", text: "`a`b` is odd", shown: "`a`b` is odd", code: [] },
  { name: "an empty name stays visible", text: "`` is no folder", shown: "`` is no folder", code: [] },
])("$name", ({ text, shown, code }) => {
  const { container } = render(<Message text={text} />);

  expect(container.textContent).toBe(shown);
  expect([...container.querySelectorAll("code")].map((element) => element.textContent)).toEqual(code);
});
