import type { Problem } from "./types";

/** Commands reject with a `Problem`; anything else is a fault of ours. */
export function toProblem(error: unknown): Problem {
  if (typeof error === "object" && error !== null && "code" in error && "next_step" in error) {
    return error as Problem;
  }
  return {
    code: "internal",
    message: String(error),
    next_step: "This is a fault in Lakeshift. Please report it.",
  };
}
