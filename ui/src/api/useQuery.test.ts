import { act, renderHook } from "@testing-library/react";
import { expect, test } from "vitest";
import { deferred } from "../../test/builders";
import { useQuery } from "./useQuery";

function askTwice() {
  const [first, second] = [deferred<string>(), deferred<string>()];
  const { result, rerender } = renderHook((load) => useQuery(load), { initialProps: () => first.promise });
  return { first, second, result, askAgain: () => rerender(() => second.promise) };
}

test("a slow answer cannot replace a newer one", async () => {
  const { first, second, result, askAgain } = askTwice();
  askAgain();

  await act(async () => second.resolve("new"));
  await act(async () => first.resolve("old"));

  expect(result.current).toMatchObject({ data: "new", loading: false });
});

test("old data stays while the next request loads, and beside its problem", async () => {
  const { first, second, result, askAgain } = askTwice();
  await act(async () => first.resolve("old"));

  askAgain();
  expect(result.current).toMatchObject({ data: "old", loading: true });

  await act(async () => second.reject("no such command"));
  expect(result.current).toMatchObject({ data: "old", loading: false, problem: { code: "internal" } });
});
